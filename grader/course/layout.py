"""Where things lie in a course folder. Every command asks, so this imports next to nothing."""

import contextlib
import os
import re
from pathlib import Path
from typing import Literal

# The corrected report takes the report's place, so the two share one line of versions.
Slot = Literal["report", "opposition"]

CONFIG = "course.toml"
FOLDERS: dict[Slot, str] = {"report": "submissions", "opposition": "oppositions"}
VERSIONS = "versions"
STARTER = "starter"
# The part of course.toml that students are handed.
RULES = "course-rules.toml"


def course_around(path: Path, hand_in: Path | None = None) -> Path | None:
    """The course folder that `path` is or lies in. A course.toml in a hand-in is never one."""
    path = path.resolve()
    found = None
    for folder in reversed((path, *path.parents)):
        if hand_in and folder.is_relative_to(hand_in.resolve()):
            break
        if found and folder.parent == found and folder.name in (*FOLDERS.values(), VERSIONS):
            break
        # A folder that was named as the course needs nothing but its settings.
        is_named = folder == path and not hand_in
        if (folder / CONFIG).is_file() and (is_named or (folder / FOLDERS["report"]).is_dir()):
            found = folder
    return found


def rules_beside(path: Path | None) -> Path | None:
    """A kit's rules: in or just above a student's work, or else where the command is run."""
    near = (path.resolve(), *path.resolve().parents[:2]) if path else ()
    places = (home / RULES for home in (*near, Path.cwd()))
    return next(filter(os.path.isfile, places), None)


def language_of(settings: Path) -> str | None:
    """What course.toml or a kit's rules ask for, even if the rest of it cannot be read."""
    with contextlib.suppress(OSError):
        if found := re.search(rb"(?m)^\W*language *= *\W+(\w+)", settings.read_bytes()):
            return found[1].decode()
    return None
