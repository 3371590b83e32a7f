"""Where a command gets its data, settings and language: the options, the course, the defaults."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.terminal import plain
from grader.course.layout import RULES, course_around, rules_beside
from grader.data.dataset import Dataset
from grader.data.loading import data_beside, load_dataset
from grader.handin.files import HandIn
from grader.judge.answers import Answers
from grader.settings import Limits, Settings
from grader.wording import WordedError, Wording

if TYPE_CHECKING:
    from grader.course.config import Config
    from grader.course.folder import Course
    from grader.course.names import Group


@dataclass(frozen=True)
class CommandContext:
    path: Path | None
    data: str | None
    settings: Settings
    wording: Wording
    course: "Course | None" = None
    # The group that the command was told of.
    named: str | None = None
    # The course's settings, or those of a students' kit, with the folder that it lies in.
    config: "Config | None" = None
    kit: Path | None = None

    @property
    def opposition_pages(self) -> int:
        return self.config.opposition.page_limit if self.config else 1

    @property
    def students_wording(self) -> Wording:
        """For a document that a group gets, also where the teacher makes it."""
        language = self.wording.language
        return self.course.wording(language, for_students=True) if self.course else self.wording

    @property
    def kit_group(self) -> str:
        return self.config.kit.group if self.config and self.kit else ""

    def answers(self, hand_in: HandIn | None = None) -> Answers:
        if self.data:
            return Answers(load_dataset(self.data))
        if self.lacks_group:
            raise WordedError("data.which-group", name=self.named)
        if self.course:
            return self.course.answers_for(self.holder(self.named))
        nearby = (self.path.resolve().parent, Path()) if self.path else ()
        if not (self.config and self.kit):
            return Answers(data_beside(hand_in or HandIn(()), *nearby))
        # The rules may have come with anyone's files, so they name nothing outside the kit.
        named = self.kit / Path(self.config.data).name
        dataset = (
            load_dataset(named) if named.is_file() else data_beside(HandIn(()), self.kit, *nearby)
        )
        if self.config.kit.data_mark not in ("", dataset.mark):
            raise WordedError("data.not-the-kits", path=named)
        return Answers(dataset.first_per_class(self.config.first_per_class))

    def answers_of(self, name: str) -> Answers | None:
        """Those of another group, where the course gives it data of its own."""
        is_at_hand = name and self.settings.data_per_group and not self.data
        group = self.holder(name) if is_at_hand else None
        return self.course.answers_for(group) if self.course and group else None

    def dataset(self, hand_in: HandIn | None = None) -> Dataset:
        return self.answers(hand_in).dataset

    @property
    def lacks_group(self) -> bool:
        """Whether the data is each group's own, and nothing tells whose is meant."""
        is_per_group = self.course and not self.data and self.settings.data_per_group
        return bool(is_per_group) and not self.holder(self.named)

    def holder(self, name: str | None) -> "Group | None":
        """The group whose data is meant."""
        if not self.course or name is None:
            return self.group()
        from grader.course.data_sets import holder_named

        return holder_named(self.course, name)

    def group(self, name: str | int | None = None) -> "Group | None":
        """The roster's group of that name or number, or else the one whose hand-in `path` is."""
        if self.course and name is not None:
            return self.course.directory.group(str(name))
        return self.course.group_at(self.path) if self.course and self.path else None


def find_context(
    path: Path | None, data: str | None, language: str | None, group: str | int | None = None
) -> CommandContext:
    """`path` is the hand-in or the document that the command is about, if there is one."""
    folder = (path and course_around(path, path)) or course_around(Path(), path)
    named = None if group in (None, "") else str(group)
    if not folder:
        alone = CommandContext(path, data, Settings(), Wording(language or "en"), named=named)
        return _with_rules(alone, rules, language) if (rules := rules_beside(path)) else alone
    from grader.course.folder import open_course

    course = open_course(folder)
    settings = course.settings(course.group_at(path) if path else None)
    if data or named:
        settings = replace(settings, data_is_unknown=False)
    return CommandContext(
        path, data, settings, course.wording(language), course, named, course.config
    )


def _with_rules(context: CommandContext, rules: Path, language: str | None) -> CommandContext:
    from grader.course.config import read_config
    from grader.read.group_numbers import number_in

    config = read_config(rules)
    own, asked = number_in(config.kit.group), number_in(context.named or "")
    settings = replace(
        config.settings(number=own if asked is None else asked),
        tracks=tuple(config.tracks.values()),
        limits=Limits(),
        data_per_group=bool(config.kit.group),
        data_is_unknown=own is not None and asked not in (None, own) and not context.data,
    )
    wording = Wording(language or config.language, answers=config.feedback.show_answers)
    return replace(context, settings=settings, wording=wording, config=config, kit=rules.parent)


def tell_rules(context: CommandContext) -> None:
    if context.kit and context.config:
        line = context.wording.say("kit.in-use", name=context.config.name, path=context.kit / RULES)
        click.echo(plain(line).plain, err=True)
