"""What a student needs to do the project: data, starter files, instructions and the rules."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from grader.course.config import KINDS, Kind
from grader.course.export.presenting import local_time
from grader.course.export.saving import under_own_names
from grader.course.folder import Course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.standing import Standing
from grader.course.layout import RULES, STARTER
from grader.course.names import Group
from grader.wording import WordedError, Wording
from grader.write.draft.generated_files import write_whole
from grader.write.render.html_to_pdf import typeset

KIT = "kit"
_SHARED_SETTINGS = ("first_per_class", "require_code", "dims", "page_limit", "sections", "draft")


def write_kits(
    course: Course,
    found: Sequence[Standing],
    folder: Path,
    language: str,
    progress: Progress = lambda done, total: None,
) -> Path:
    """One kit in `folder`/kit, or one for each group in it where each has its own data."""
    wording, home = course.wording(language, for_students=True), folder / KIT
    kits: dict[Path, Group | None] = {home: None}
    if course.config.data_for == "group":
        named = under_own_names((standing.name, standing.group) for standing in found)
        kits = {home / name: group for name, group in named}
    if not kits:
        raise WordedError("kit.no-groups")
    # An older kit may hold other data, or that of a group which is gone.
    if any(home.glob(RULES)) or any(home.glob(f"*/{RULES}")):
        shutil.rmtree(home)
    for done, (place, group) in enumerate(kits.items(), start=1):
        _write_kit(course, group, place, wording)
        progress(done, len(kits))
    return home


def _write_kit(course: Course, group: Group | None, folder: Path, wording: Wording) -> None:
    # First, since it marks the folder as ours to replace.
    write_whole(folder / RULES, b"")
    if (course.folder / STARTER).is_dir():
        ignored = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(course.folder / STARTER, folder, ignore=ignored, dirs_exist_ok=True)
    data = [path.name for path in course.write_data(group, folder)]
    rules = _rules(course, group, data, wording.language)
    text = f"# {wording.say('kit.rules-about')}\n{tomlkit.dumps(rules)}"
    write_whole(folder / RULES, text.encode())
    dataset = course.dataset_for(group)
    page = wording.render(
        "course/instructions.html",
        course=course.name,
        config=course.config,
        group=group,
        rules=rules,
        rules_file=RULES,
        data=data,
        dataset=dataset,
        own_class=group
        and group.number is not None
        and dataset.names[dataset.own_label(group.number)],
        starter=sorted(path.name for path in (course.folder / STARTER).glob("[!._]*")),
        points=[point.title(wording) for point in course.config.points if point.moment == "report"],
        deadlines=_deadlines(course, group),
    )
    write_whole(folder / wording.say("kit.file"), typeset(page).data)


def _rules(course: Course, group: Group | None, data: list[str], language: str) -> dict[str, Any]:
    """As course.toml, without the seed, the roster, the limits or anyone's deadlines."""
    config, is_drawn = course.config, course.config.data_seed is not None
    has_tracks = not group and any(one.track for one in course.roster)
    shared = {key: getattr(config, key) for key in _SHARED_SETTINGS}
    rules = {
        "name": course.name,
        "language": language,
        "data": data[0] if len(data) == 1 else ".",
        "methods": () if has_tracks else course.settings(group).methods,
        **{key: value for key, value in shared.items() if value is not None},
        "tracks": config.tracks if has_tracks else {},
        "opposition": {"page_limit": config.opposition.page_limit},
        "feedback": {"show_answers": config.feedback.show_answers},
        "rubric": [{"name": "own-class"}] * any(one.check == "own-class" for one in config.points),
        "kit": {
            "group": group.name if group else "",
            "is_drawn": is_drawn,
            "data_mark": course.dataset_for(group).mark * is_drawn,
        },
    }
    plain: dict[str, Any] = msgspec.to_builtins(rules)
    return plain


def _deadlines(course: Course, group: Group | None) -> dict[str, list[tuple[Kind, str]]]:
    """The kind and the time of each, by programme. Nobody's extension but the group's own."""
    readers = (
        {"": group} if group else {key: Group("", programme=key) for key in course.config.deadlines}
    )
    found = {
        programme: [
            (kind, local_time(course, time))
            for kind in KINDS
            if (time := course.deadline(reader, kind))
        ]
        for programme, reader in readers.items()
    }
    return {programme: times for programme, times in found.items() if times}
