"""Which findings a reader is told of, and which of them make one item."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.findings import Finding
from grader.levels import Level, Rated, by_level, level_of

# They are about other groups too, so no group ever sees them.
FOR_THE_TEACHER = ("other-data-owner", "similar-report", "similar-opposition", "opposition-target")
# These tell how the check went, and matter only where it could not reach a verdict.
_ABOUT_THE_RUN = (
    "script-error", "script-not-printed", "script-unread", "script-not-run", "script-input",
    "script-ended", "script-stopped", "code-not-run", "no-octave", "no-sandbox", "check-failed",
)  # fmt: skip
# These say in which step an error lies.
_STAGES = tuple(
    f"{step}-{how}" for step in ("bases", "centroids", "residuals") for how in ("right", "wrong")
)


@dataclass(frozen=True)
class Item:
    """One thing to mend or to answer. The first finding names it."""

    findings: tuple[Finding, ...]

    @property
    def level(self) -> Level:
        return level_of(self.findings[0])

    @property
    def code(self) -> str:
        return self.findings[0].code


def for_the_group(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(finding for finding in findings if finding.code not in FOR_THE_TEACHER)


def essentials(findings: Iterable[Finding], verdict: str | None) -> list[Finding]:
    """What a reader needs in order to act, most urgent first. The rest are details."""
    return by_level(
        finding
        for finding in findings
        # What is misstated has a finding of its own.
        if (is_listed(finding, verdict) and not finding.values.get("is_misstated"))
        or (finding.code in _STAGES and verdict != "correct")
        or finding.values.get("variation")
    )


def is_listed(finding: Rated, verdict: str | None) -> bool:
    """Whether it is named in a list of the class."""
    if finding.code in _ABOUT_THE_RUN and not finding.question:
        return verdict == "unchecked"
    return finding.severity != "note"


def is_located_by(error: Finding, note: Finding) -> bool:
    """Whether the note says in which step of its own file the error lies."""
    if note.code not in _STAGES or not (error.source and note.source):
        return False
    places = (error.source.file, *error.values.get("places", ()))
    return any(place.startswith(note.source.file) for place in places)


def items_of(findings: Iterable[Finding]) -> list[Item]:
    """Each error is a mistake of its own. Other findings of one kind are told together."""
    ordered = by_level(findings)
    errors = [[one] for one in ordered if one.severity == "error"]
    others: dict[tuple[str, Level], list[Finding]] = {}
    for finding in ordered[len(errors) :]:
        located = next((own for own in errors if is_located_by(own[0], finding)), None)
        if located:
            located.append(finding)
        else:
            others.setdefault((finding.code, level_of(finding)), []).append(finding)
    return [Item(tuple(same)) for same in (*errors, *others.values())]
