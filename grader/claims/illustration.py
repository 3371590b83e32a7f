from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Illustration:
    pass
