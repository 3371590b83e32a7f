"""The two halves of a hand-in: the report, and the work, which is the code with its results."""

import re
from pathlib import Path, PurePosixPath

from grader.read.formats import SUFFIXES

Files = dict[str, Path]
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".tex", ".md", ".rtf", ".pages")
CODE = (".m", ".mlx", ".py", ".ipynb")
# These may hold results, or just a word to the teacher.
_NOTES = (".txt", "")
# A report's source may show them.
_WITH_THE_REPORT = (".png", ".jpg", ".jpeg", ".svg", ".eps", ".gif", ".bib", ".html")
_OPPOSITION = "oppos|oppon"
_REPORT = r"rapport|report|(?:efter|after|post)[\W_]*oppo"


def half_of(name: str) -> str:
    """The half that a file is kept and replaced with."""
    return "report" if _suffix(name) in (*DOCUMENTS, *_WITH_THE_REPORT) else "work"


def is_document(name: str) -> bool:
    return _suffix(name) in DOCUMENTS


def is_work_or_text(name: str) -> bool:
    return _suffix(name) in (*DOCUMENTS, *CODE, *SUFFIXES)


def has_substance(files: Files) -> bool:
    """Whether there is more than pictures, empty files and what cannot be opened."""
    return any(is_work_or_text(name) and path.stat().st_size for name, path in files.items())


def halves(files: Files) -> set[str]:
    """Those that these files are enough to replace."""
    telling = {name: path for name, path in files.items() if _suffix(name) not in _NOTES}
    return {half_of(name) for name, path in telling.items() if has_substance({name: path})}


def is_named_opposition(files: Files) -> bool:
    """Nothing but documents, each called an opposition and none a report, or "after" one."""
    return halves(files) == {"report"} and all(
        re.search(_OPPOSITION, stem) and not re.search(_REPORT, stem) for stem in _stems(files)
    )


def is_named_report(files: Files) -> bool:
    """No document is called an opposition, and one is called a report or has code with it."""
    names = " ".join(_stems(files))
    is_report = re.search(_REPORT, names) or any(_suffix(name) in CODE for name in files)
    return bool(is_report) and not re.search(_OPPOSITION, names)


def _stems(files: Files) -> list[str]:
    return [PurePosixPath(name).stem.casefold() for name in files if is_document(name)]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
