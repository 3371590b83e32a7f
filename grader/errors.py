"""The two ways in which work stops short."""


class UsageError(Exception):
    """A wrong call or unusable course data. Commands show the message and exit with 2."""


class Unreadable(Exception):
    """A file that cannot be used. `reason` is a key under [unreadable] in the wording."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail
