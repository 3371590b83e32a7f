"""What a download changes, as it is told before or after it is taken in."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.findings import Finding
from grader.wording import Wording

_OF_GROUPS = (
    "made", "earlier", "merged", "oppositions", "reports", "report-like", "restored", "uncorrected",
    "missing",
)  # fmt: skip


@dataclass
class Collected:
    """Lists of groups, where nothing else is said."""

    is_done: bool = False
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # The course had no such group before.
    made: list[str] = field(default_factory=list)
    # It is kept, and a later version stays the current one.
    earlier: list[str] = field(default_factory=list)
    # Different files were sent under the same name.
    merged: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    # The report was returned, and what came as its correction is the same files.
    uncorrected: list[str] = field(default_factory=list)
    # Left in the download: an opposition among the reports, or a report among the oppositions.
    oppositions: list[str] = field(default_factory=list)
    reports: list[str] = field(default_factory=list)
    # Taken in as an opposition, though its names are a report's.
    report_like: list[str] = field(default_factory=list)
    # What had been collected as the report was the opposition, so the earlier report is back.
    restored: list[str] = field(default_factory=list)
    # The group, and what it sent that is left in the download, having no report, code or results.
    slight: list[tuple[str, list[str]]] = field(default_factory=list)
    # The group, and the documents that other documents took the place of.
    displaced: list[tuple[str, list[str]]] = field(default_factory=list)
    # The group, and other files that the new version no longer has.
    dropped: list[tuple[str, list[str]]] = field(default_factory=list)
    # The group, a file that was left out, and the one that was sent in its place.
    resent: list[tuple[str, str, str]] = field(default_factory=list)
    # Places in the download.
    unmatched: list[str] = field(default_factory=list)
    # Each sender whose files are left in the download, under the name that assigns it a group.
    left: list[str] = field(default_factory=list)
    # The group, if that is known, and what was left out.
    refused: list[tuple[str, Finding]] = field(default_factory=list)
    # Rows of the table of times that are about no group.
    strangers: list[str] = field(default_factory=list)

    @property
    def concerns(self) -> set[str]:
        """What a teacher should see first: a new group, a lost file, something left behind."""
        losses = (self.displaced, self.dropped, self.left, self.oppositions, self.refused)
        kinds: tuple[Sequence[object], ...] = (self.made, self.report_like, self.restored, *losses)
        return {f"{at} {item}" for at, items in enumerate(kinds) for item in items}


def collected_lines(collected: Collected, wording: Wording) -> list[str]:
    say = wording.say
    lines = [say("collect.counts", new=collected.new, unchanged=collected.unchanged)]
    for key in ("new", *_OF_GROUPS):
        if groups := getattr(collected, key.replace("-", "_")):
            lines.append(say(f"collect.{key}", groups=groups))
    for key in ("displaced", "dropped", "slight"):
        lines += [say(f"collect.{key}", group=g, files=f) for g, f in getattr(collected, key)]
    lines += [say("collect.resent", group=g, old=o, new=n) for g, o, n in collected.resent]
    lines += [say("collect.unmatched", place=place) for place in collected.unmatched]
    lines += [say("collect.refused", group=g, finding=f) for g, f in collected.refused]
    if collected.strangers:
        lines.append(say("course.no-group", names=collected.strangers))
    return lines
