"""A sample course, made from the example hand-ins and played from start to end."""

import shutil
from importlib.resources import files
from pathlib import Path

from grader.course.folder import Course, create_course

EXAMPLES = Path(str(files("grader.submissions")))


def start(folder: Path, language: str) -> Course:
    course = create_course(folder, "optdigits", language)
    for example in sorted(EXAMPLES.glob("example-*")):
        shutil.copytree(example, folder / "submissions" / example.name)
    return course
