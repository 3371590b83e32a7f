"""What the gradebook holds."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import msgspec

from grader.course.config import Kind
from grader.course.layout import Slot
from grader.findings import Finding, Severity
from grader.results import Verdict

State = Literal["passed", "returned", "open"]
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
