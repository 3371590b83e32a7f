"""The class as the desk lists it: which groups, and in what order."""

import threading
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from grader.course.gradebook.standing import Moment, Standing
from grader.course.names import group_key
from grader.wording import Wording

# The last two are for a hand-in that has not been checked yet, and for none at all.
VERDICTS = ("incorrect", "unchecked", "correct", "ungraded", "none")
# Offered among the verdicts, though a group of any verdict may have them.
QUESTIONS = "questions"
STATUSES = ("waiting", "returned", "missing", "open", "passed")
REMEMBERED_ROUNDS = 100


@dataclass(frozen=True)
class View:
    """It travels in the address, so that "next" follows the list that the teacher came from."""

    search: str = ""
    programme: str = ""
    verdict: str = ""
    moment: str = ""
    status: str = ""
    # A column, or "moment:" and a moment. A leading minus reverses it.
    sort: str = ""
    # Which pass through the list this is. See `Rounds`.
    round: str = ""

    @classmethod
    def asked(cls, arguments: Mapping[str, str]) -> "View":
        return cls(**{field.name: arguments.get(field.name, "").strip() for field in fields(cls)})

    @property
    def is_filtered(self) -> bool:
        return replace(self, sort="", round="") != View()

    def link(self, page: str, **more: Any) -> str:
        asked = asdict(self if page == "group" else replace(self, round="")) | more
        query = urlencode({key: value for key, value in asked.items() if value})
        return f"{page}?{query}" if query else page

    def order_of(self, column: str) -> str:
        """As aria-sort puts it."""
        return {column: "ascending", f"-{column}": "descending"}.get(self.sort or "name", "none")

    def sorted_by(self, column: str) -> str:
        return self.link(
            "./", sort=f"-{column}" if self.order_of(column) == "ascending" else column
        )

    def listed(
        self, found: Sequence[Standing], wording: Wording, also: str | None = None
    ) -> list[Standing]:
        """`found` is in the order of the names. `also` is listed even if it no longer matches."""
        kept = [
            standing
            for standing in found
            if standing.name == also or self._matches(standing, wording)
        ]
        if (key := _sort_key(self.sort.removeprefix("-"))) is None:
            return kept[::-1] if self.sort == "-name" else kept
        return sorted(kept, key=key, reverse=self.sort.startswith("-"))

    def moment_of(self, standing: Standing) -> str:
        """The moment that has put the group on this list, or else the first that is waiting."""
        moments = standing.moments
        if self.moment in moments:
            return self.moment
        if self.verdict == QUESTIONS:
            reasons = [name for name, moment in moments.items() if moment.questions]
        elif self.verdict or self.search:
            reasons = ["report"]
        else:
            reasons = [
                name for name, moment in moments.items() if _is(moment, self.status or "waiting")
            ]
        return next(iter(reasons), "report")

    def _matches(self, standing: Standing, wording: Wording) -> bool:
        if self.programme and standing.group.programme != self.programme:
            return False
        checks = ("", check_of(standing), QUESTIONS if standing.questions else "")
        if self.verdict not in checks:
            return False
        return self._has_status(standing) and self._is_found(standing, wording)

    def _has_status(self, standing: Standing) -> bool:
        """A moment alone means those left to mark in it. A pass alone is one in every moment."""
        if self.status == "passed" and not self.moment:
            return standing.passed
        if not self.status and not self.moment:
            return True
        moments = (one for name, one in standing.moments.items() if self.moment in ("", name))
        return any(_is(moment, self.status or "unmarked") for moment in moments)

    def _is_found(self, standing: Standing, wording: Wording) -> bool:
        if not self.search:
            return True
        group = standing.group
        people = (text for member in group.members for text in (member.name, member.email))
        codes = {
            brief.code
            for brief in standing.report.findings
            if brief.severity != "note" or brief.code == "no-code"
        }
        texts = (group.name, *people, *codes, *map(wording.gist, codes))
        is_in_a_text = any(self.search.casefold() in text.casefold() for text in texts)
        return is_in_a_text or group_key(self.search) == group_key(group.name)


class Rounds:
    """Each list as it was when the teacher set out, so that a mark does not move anyone in it."""

    def __init__(self) -> None:
        self._lists: dict[View, list[str]] = {}
        self._lock = threading.Lock()

    def names(self, view: View, found: Sequence[Standing], wording: Wording, at: str) -> list[str]:
        with self._lock:
            names = self._lists.pop(view, [])
            if at not in names:
                names = [standing.name for standing in view.listed(found, wording, also=at)]
            self._lists[view] = names
            if len(self._lists) > REMEMBERED_ROUNDS:
                del self._lists[next(iter(self._lists))]
        present = {standing.name for standing in found}
        return [name for name in names if name in present]


def ready_to_pass(found: Sequence[Standing], name: str, outdated: Container[str]) -> dict[str, int]:
    """The groups that can be passed in this moment in bulk, each with its hand-in's id or 0."""
    moments = {one.name: moment for one in found if (moment := one.moments.get(name))}
    return {
        group: moment.version.id if moment.version else 0
        for group, moment in moments.items()
        if moment.is_ready and not (moment.version and group in outdated)
    }


def check_of(standing: Standing) -> str:
    return standing.verdict or ("ungraded" if standing.is_ungraded else "none")


def _is(moment: Moment, status: str) -> bool:
    is_left = moment.is_waiting or (status == "unmarked" and moment.status == "open")
    return moment.status == status or (status in ("waiting", "unmarked") and is_left)


def _sort_key(column: str) -> Callable[[Standing], Any] | None:
    def by_moment(standing: Standing) -> int:
        moment = standing.moments.get(column.removeprefix("moment:"))
        return STATUSES.index(moment.status) if moment and not moment.is_waiting else 0

    keys: dict[str, Callable[[Standing], Any]] = {
        "programme": lambda standing: (standing.group.programme.casefold(), standing.group.track),
        "verdict": lambda standing: (
            VERDICTS.index(check_of(standing)),
            -standing.questions,
        ),
        "moment": by_moment,
    }
    return keys.get(column.partition(":")[0])
