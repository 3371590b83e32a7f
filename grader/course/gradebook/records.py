"""What the gradebook holds."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import msgspec

from grader.course.config import Kind
from grader.course.layout import Slot
from grader.course.names import Member
from grader.findings import Finding, Severity
from grader.results import Verdict

State = Literal["passed", "returned", "open"]
PointState = Literal["met", "not-met", "unknown"]
SLOT_OF_MOMENT: dict[str, Slot] = {"report": "report", "written-opposition": "opposition"}


def slot_of(kind: Kind) -> Slot:
    return "opposition" if kind == "opposition" else "report"


@dataclass(frozen=True)
class Version:
    """One hand-in, as it was kept. `path` is relative to the course folder."""

    id: int
    group: str
    kind: Kind
    path: str
    digest: str
    seen_at: datetime
    # A digest of what came in a download. Empty for what the teacher put in place by hand.
    received: str = ""
    # Only where it is really known: never a file's own time.
    handed_in_at: datetime | None = None
    # Files taken over from the version before, and findings about the files that were refused.
    carried: tuple[str, ...] = ()
    refused: tuple[Finding, ...] = ()
    # False until its copy stands in submissions/ or oppositions/.
    placed: bool = True
    # It was documents alone, and took the place of an earlier report.
    displaces: bool = False
    # It turned out to be the group's opposition, and no longer counts as a version of the report.
    misfiled: bool = False
    # Its collection was undone, or its group removed. The files are still in versions/.
    taken_back: bool = False

    @property
    def slot(self) -> Slot:
        return slot_of(self.kind)


@dataclass(frozen=True)
class Sender:
    """Who a group's files came from. On Canvas, `upload` is the number of one of the files."""

    group: str
    name: str
    platform: str = ""
    id: str = ""
    upload: int = 0


@dataclass(frozen=True)
class Place:
    """A group's entry in submissions/ or oppositions/, and whether there was one before."""

    group: str
    slot: Slot
    was_filled: bool


@dataclass(frozen=True)
class Collection:
    """A download that was taken in, with all that it takes to undo that.

    With no `kind` it is the removal of the group that `source` names.
    """

    id: int
    kind: Kind | None
    source: str
    at: datetime
    # The highest id of a version before it. In the places that it changed, all later ones go.
    last_version: int
    places: tuple[Place, ...] = ()
    # The older versions that it changed, as they were.
    changed: tuple[Version, ...] = ()
    senders: tuple[Sender, ...] = ()
    undone: bool = False


@dataclass(frozen=True)
class Brief:
    """A finding without its values: enough to list and count it."""

    key: str
    code: str
    severity: Severity
    question: bool = False


@dataclass(frozen=True)
class Graded:
    """`inputs` is a digest of all that the outcome depends on, and `tools` what could run code."""

    inputs: str
    tools: tuple[str, ...]
    verdict: Verdict
    findings: tuple[Brief, ...]
    # For each of the product's points of the rubric.
    suggested: dict[str, PointState] = field(default_factory=dict)


@dataclass(frozen=True)
class Mark:
    id: int
    group: str
    moment: str
    state: State
    comment: str
    # The hand-in that the teacher had before them.
    version: int | None
    at: datetime
    # Where the comment was written later than the decision: the hand-in that it is about.
    comment_version: int | None = None
    # Worked out when it is read: its hand-in has been taken back, so the mark does not count.
    rests: bool = False

    def comment_about(self, version: int | None) -> str:
        return self.comment if (self.comment_version or self.version) == version else ""


@dataclass(frozen=True)
class Decision:
    """On one point of the rubric. With "unknown" it is left to the suggestion again."""

    id: int
    group: str
    point: str
    state: PointState
    version: int | None
    at: datetime


@dataclass(frozen=True)
class Hold:
    """A student who does not pass with their group: in one moment, or with none in any."""

    id: int
    group: str
    student: Member
    moment: str
    # False where the teacher has released the student.
    active: bool
    comment: str
    at: datetime


@dataclass(frozen=True)
class SetAside:
    id: int
    group: str
    key: str
    code: str
    # False where the teacher has taken it back.
    active: bool
    comment: str
    at: datetime
    # It settles a question.
    question: bool = False


@dataclass(frozen=True)
class Pairing:
    """Who opposes whom, and what the teacher asked of it. Each pair is (opponent, opposed)."""

    seed: int = 0
    pairs: dict[str, str] = field(default_factory=dict)
    pins: tuple[tuple[str, str], ...] = ()
    exclusions: tuple[tuple[str, str], ...] = ()
    withdrawn: tuple[str, ...] = ()


def in_force(records: Iterable[SetAside]) -> dict[str, SetAside]:
    """Of one group's records, oldest first: those not taken back, by the finding's key."""
    latest = {record.key: record for record in records}
    return {key: record for key, record in latest.items() if record.active}


def finding_key(finding: Finding) -> str:
    """The same for as long as the finding says the same thing about the same place."""
    content = (finding.code, str(finding.source), finding.values)
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:8]


def brief_of(finding: Finding) -> Brief:
    return Brief(finding_key(finding), finding.code, finding.severity, finding.question)
