"""A course folder: where things lie in it, and what it asks of each group."""

import os
from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.config import Config, Kind, Times, mistake, read_config
from grader.course.gradebook.database import Gradebook, locked, open_gradebook
from grader.course.layout import CONFIG, FOLDERS, Slot, course_around
from grader.course.names import Directory, Group, group_key, natural_order
from grader.course.roster import read_roster
from grader.data.dataset import Dataset
from grader.data.embedded import EMBEDDED
from grader.data.loading import data_files, fingerprint, load_dataset
from grader.handin.archives import is_clutter
from grader.handin.files import shown
from grader.settings import Settings
from grader.wording import WordedError, Wording

if TYPE_CHECKING:
    from grader.judge.answers import Answers

ROSTERS = ("roster.csv", "roster.xlsx", "roster.ods")


@dataclass(frozen=True, eq=False)
class Course:
    """The settings and roster as they were when it was opened. Opening again is cheap."""

    folder: Path
    config: Config

    @property
    def name(self) -> str:
        return self.config.name or shown(self.folder.name)

    def wording(
        self, language: str | None = None, terminal: bool = True, for_students: bool = False
    ) -> Wording:
        """What is made for students keeps the reference's answers, unless the course shows them."""
        answers = self.config.feedback.show_answers or not for_students
        return Wording(
            language or self.config.language, self.folder / "templates", terminal, answers
        )

    def gradebook(self) -> AbstractContextManager[Gradebook]:
        present = cache(lambda: {name for slot in FOLDERS for name in self.entries(slot)})

        def name_now(name: str) -> str:
            # A roster that comes later may spell a group in another way. Its marks follow it.
            group = self.directory.owner(name)
            return group.name if group and group.name != name and name not in present() else name

        return open_gradebook(self.folder / "gradebook.sqlite", name_now)

    def revision(self) -> str:
        """Changes whenever what is exported may: with the gradebook, the settings or the roster."""
        with self.gradebook() as book:
            return f"{book.revision()} {self.config} {hash(self.roster)}"

    def lock(self, wait: bool = True) -> AbstractContextManager[bool]:
        """Held while hand-ins are moved or graded. Marks and reading never wait for it."""
        return locked(self.folder / ".lock", wait)

    @property
    def roster(self) -> tuple[Group, ...]:
        return self.directory.groups

    @cached_property
    def directory(self) -> Directory:
        if self.config.roster:
            found = [self.folder / self.config.roster]
            if not found[0].is_file():
                raise mistake("roster", "nothing-at", place=found[0])
        else:
            found = [path for path in self.folder.iterdir() if path.name.lower() in ROSTERS]
        if len(found) > 1:
            raise mistake("roster", "two-rosters")
        if not found:
            return Directory(())
        return _directory(found[0], fingerprint(found), tuple(self.config.tracks))

    def entries(self, slot: Slot = "report") -> dict[str, Path]:
        """Each file, folder or zip in submissions/ or oppositions/, by the name of its group."""
        folder = self.folder / FOLDERS[slot]
        listed = list(os.scandir(folder)) if folder.is_dir() else []
        stems = {
            entry.name: shown(entry.name if entry.is_dir() else Path(entry.name).stem)
            for entry in listed
            if not is_clutter(entry.name)
        }
        known = self.directory
        if stems and slot != "report" and not self.roster:
            known = Directory(map(Group, self.entries()))
        owners = {
            name: group.name if (group := known.owner(stem)) else stem
            for name, stem in stems.items()
        }
        claims = Counter(owners.values())
        entries: dict[str, Path] = {}
        # Where two would get one name, each goes by its whole name: none is ever dropped.
        for name in sorted(owners, key=natural_order):
            group_name = owners[name] if claims[owners[name]] == 1 else shown(name)
            while group_name in entries:
                group_name += "'"
            entries[group_name] = folder / name
        return entries

    def group(self, name: str) -> Group:
        """The roster's group of exactly this name, or a group that is known by its folder only."""
        return self._by_name.get(name) or Group(name)

    def group_at(self, path: Path) -> Group | None:
        """The group whose hand-in this is, or lies in."""
        path = path.resolve()
        entries = (pair for slot in FOLDERS for pair in self.entries(slot).items())
        return next((self.group(n) for n, entry in entries if path.is_relative_to(entry)), None)

    def settings(self, group: Group | None = None) -> Settings:
        settings = (
            self.config.settings(group.track, group.number) if group else self.config.settings()
        )
        return replace(settings, data_is_unknown=settings.data_per_group and self._is_stray(group))

    def deadline(self, group: Group, kind: Kind) -> datetime | None:
        """The programme's deadline, or else the course's, or the group's extension if later."""
        programmes = (group.programme.casefold(), "")
        usual = [time for key in programmes if (time := self._deadlines.get(key, {}).get(kind))]
        extended = self._extensions.get(group_key(group.name), {}).get(kind)
        return max(filter(None, (*usual[:1], extended)), default=None)

    def opposition_list(self, group: Group) -> tuple[str, ...]:
        """The programmes that share the group's list. Groups with equal answers share a list."""
        programme = group.programme.casefold()
        for shared in self.config.opposition.lists:
            if programme in map(str.casefold, shared):
                return shared
        return (group.programme.upper(),) if programme else ()

    def answers_for(self, group: Group | None) -> "Answers":
        """For the data that this group was given. Where all have the same, None will do."""
        from grader.course.data_sets import data_sets_of

        return data_sets_of(self).answers_for(group)

    def dataset_for(self, group: Group | None) -> Dataset:
        return self.answers_for(group).dataset

    def dataset(self) -> Dataset:
        """Everyone's data. Where each group has its own, it has only their classes and sizes."""
        return self.dataset_for(None)

    def write_data(self, group: Group | None, folder: Path) -> list[Path]:
        """Write the files of the data that this group is to be given."""
        from grader.data.writing import write_data

        return write_data(self.dataset_for(group), folder)

    def original_data(self) -> Dataset:
        """All of what `data` names."""
        path = self._data_path()
        return load_dataset(path) if path else EMBEDDED[self.config.data]()

    def data_fingerprint(self) -> str:
        """Changes whenever the data does, and needs no parsing."""
        config, path = self.config, self._data_path()
        content = fingerprint(data_files(path)) if path else config.data
        drawn = "" if config.data_seed is None else f" {config.data_for} {config.data_seed}"
        return f"{content} {config.first_per_class}{drawn}"

    def _is_stray(self, group: Group | None) -> bool:
        """Whether there is a roster, and nobody on it goes by this name."""
        return bool(group and self.roster and not self.directory.owner(group.name))

    def _data_path(self) -> Path | None:
        path = self.folder / Path(self.config.data).expanduser()
        if path.exists():
            return path
        if self.config.data not in EMBEDDED:
            raise mistake("data", "nothing-at", place=path)
        return None

    @cached_property
    def _by_name(self) -> dict[str, Group]:
        return {group.name: group for group in self.roster}

    @cached_property
    def _deadlines(self) -> dict[str, Times]:
        return {key.casefold(): times for key, times in self.config.deadlines.items()}

    @cached_property
    def _extensions(self) -> dict[str, Times]:
        return {group_key(key): times for key, times in self.config.extensions.items()}


@lru_cache(maxsize=4)
def _directory(roster: Path, content: str, tracks: tuple[str, ...]) -> Directory:
    """The desk opens the course for each page, and reads the roster only when `content` changes."""
    return Directory(read_roster(roster, tracks))


def open_course(path: Path) -> Course:
    folder = course_around(path) if path.exists() else None
    if not folder:
        raise WordedError("no-course", folder=path.resolve())
    return Course(folder, read_config(folder / CONFIG))
