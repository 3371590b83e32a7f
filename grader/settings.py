"""What a hand-in is held to, and the limits under which it is read and run."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from grader.reference.problem import Method

MEGABYTE = 1 << 20
SECTIONS = ("introduction", "method", "results", "discussion", "conclusions", "references")
# Whether a draft describes the method with its formulas, or prompts the group to.
DraftMethod = Literal["formulas", "prompts"]


@dataclass(frozen=True)
class Limits:
    """For one run of a group's code."""

    seconds: float = 60
    memory_mb: int = 4096
    processes: int = 64
    disk_mb: int = 512
    output_mb: int = 32


@dataclass(frozen=True)
class Settings:
    # Each of these needs complete evidence. With none, any one method will do.
    methods: "tuple[Method, ...]" = ()
    # Where the group's track is not known: each track's methods. Its results then tell which.
    tracks: "tuple[tuple[Method, ...], ...]" = ()
    # The d that the hand-in is meant to use, and the range that the course lets groups choose in.
    dim: int | None = None
    allowed_dims: tuple[int, int] | None = None
    # The group's number, which decides the class that its report must study closely.
    group: int | None = None
    page_limit: int = 2
    sections: tuple[str, ...] = SECTIONS
    code: Literal["sandbox", "trust", "never"] = "sandbox"
    limits: Limits = Limits()
    # Only a run of the group's code proves a method.
    require_code: bool = False
    # The course has drawn a new set from published data, so no published figure holds for it.
    data_is_drawn: bool = False
    # Each group of the course has a data set of its own, so ours says nothing of another's results.
    data_per_group: bool = False
    # This hand-in is about such a set, and the one at hand is not known to be it.
    data_is_unknown: bool = False
    # Out of the repr, which tells when to grade again: it changes no check.
    draft_method: DraftMethod = field(default="formulas", repr=False)

    @property
    def required_methods(self) -> "tuple[Method, ...]":
        """A d is only ever required of the subspace method."""
        return self.methods or (("subspace",) if self.dim else ())
