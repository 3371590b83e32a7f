"""A zip that the learning platform hands out to the groups, by the ids in its download."""

from collections import defaultdict
from collections.abc import Sequence

from grader.course.config import KINDS, Kind
from grader.course.export.feedback import feedback_pages
from grader.course.export.marked_reports import marked_reports
from grader.course.export.saving import Export, notes_on, zip_of, zip_of_folders
from grader.course.folder import Course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.records import Sender
from grader.course.gradebook.standing import Standing
from grader.course.names import file_name
from grader.course.opposition.packets import opposition_by, packets_for
from grader.course.opposition.planning import stored_plan
from grader.wording import Wording

ByGroup = dict[str, dict[str, bytes]]


def upload(
    course: Course,
    found: Sequence[Standing],
    wording: Wording,
    content: str,
    kind: Kind | None,
    progress: Progress,
) -> Export:
    """With no `kind`, it is for the assignment that reports were last collected from."""
    if content == "packets":
        files, notes = packets_for(course, stored_plan(course), wording, progress, only=found)
    else:
        files, notes = _feedback(course, found, wording, progress)
    kind, senders = _senders(course, kind)
    if not senders:
        made = {"upload.zip": zip_of_folders(files.items()), "by-hand.zip": None}
        return Export(made, notes, [wording.say("upload.folders")])
    addressed = {
        _address(sender, name): data
        for group, own in files.items()
        for sender in senders.get(group, ())
        for name, data in own.items()
    }
    rest = {group: own for group, own in files.items() if group not in senders}
    elsewhere = [one for one in KINDS if rest.keys() & _senders(course, one)[1].keys()]
    platforms = {sender.platform for own in senders.values() for sender in own}
    notes += [
        wording.say("upload.by-hand", names=list(rest), kind=kind, elsewhere=elsewhere)
    ] * bool(rest)
    advice = [wording.say(f"upload.{platform}", kind=kind) for platform in sorted(platforms)]
    by_hand = zip_of_folders(rest.items()) if rest else None
    return Export({"upload.zip": zip_of(addressed.items()), "by-hand.zip": by_hand}, notes, advice)


def _feedback(
    course: Course, found: Sequence[Standing], wording: Wording, progress: Progress
) -> tuple[ByGroup, list[str]]:
    pages, notes = feedback_pages(course, found, wording, progress)
    reports, more = marked_reports(course, found, wording, progress)
    files: ByGroup = defaultdict(dict)
    for key, pdfs in (("feedback", pages), ("report", reports)):
        for group, pdf in pdfs.items():
            files[group][wording.say(f"upload.{key}-file")] = pdf
    plan, lacking = stored_plan(course), []
    opponents = {opposed: plan.standings[one] for one, opposed in plan.pairs.items()}
    for name in (standing.name for standing in found if standing.name in opponents):
        if written := opposition_by(course, opponents[name], wording.say("upload.opposition-file")):
            files[name] |= written
        else:
            lacking.append(name)
    # Before any has come, none is missing.
    lacking *= len(lacking) < len(opponents)
    return files, notes + more + notes_on(wording, {"no-opposition": lacking})


def _senders(course: Course, kind: Kind | None) -> tuple[Kind | None, dict[str, list[Sender]]]:
    """The ids in one assignment, by group. A sender counts for the group that it last had."""
    with course.gradebook() as book:
        known = [one for one in book.collections() if any(map(_is_reachable, one.senders))]
    kind = kind or next((one.kind for one in reversed(known) if one.kind != "opposition"), None)
    senders = (sender for one in known if one.kind == kind for sender in one.senders)
    by_group = defaultdict(list)
    for sender in filter(_is_reachable, {(s.platform, s.id): s for s in senders}.values()):
        by_group[sender.group].append(sender)
    return kind, by_group


def _is_reachable(sender: Sender) -> bool:
    return bool(sender.id and (sender.upload or sender.platform == "moodle"))


def _address(sender: Sender, file: str) -> str:
    """Both platforms split a name at its underscores, and Canvas takes the first two numbers."""
    name, flat = file_name(sender.name).replace("_", "-"), file.replace("/", "-")
    if sender.platform == "moodle":
        return f"{name}_{sender.id}_assignsubmission_file_/{flat}"
    return f"{'g' * name.isdecimal()}{name}_{sender.id}_{sender.upload}_{flat}"
