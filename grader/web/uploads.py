"""Files from a form, saved under their own names as far as those are safe."""

import sys
from collections.abc import Sequence
from pathlib import Path

import flask
from werkzeug.datastructures import FileStorage

from grader.course.names import file_name
from grader.handin.archives import is_clutter
from grader.settings import MEGABYTE
from grader.web.pages import Refusal

MOST_FOLDERS = 8
LONGEST_NAME = 100
LONGEST_SUFFIX = 12
_MOST_FIELDS = 20


def limit_uploads(app: flask.Flask, megabytes: int, files: int) -> None:
    app.config.update(
        # One more, for the form around the files.
        MAX_CONTENT_LENGTH=(megabytes + 1) * MEGABYTE,
        MAX_FORM_PARTS=files + _MOST_FIELDS,
        UPLOAD_LIMITS={"megabytes": megabytes, "files": files},
    )


def save_uploads(field: str, folder: Path) -> Path:
    """The only file of a form's field, or else `folder` with all of them."""
    uploads = [upload for upload in flask.request.files.getlist(field) if upload.filename]
    if len(uploads) > flask.current_app.config["UPLOAD_LIMITS"]["files"]:
        flask.abort(413)
    saved = _save(uploads, folder)
    if not saved:
        raise Refusal(400, f"no-{field}")
    return saved[0] if len(saved) == 1 and saved[0].parent == folder else folder


def _save(uploads: Sequence[FileStorage], folder: Path) -> list[Path]:
    saved = []
    for upload in uploads:
        parts = [p for p in str(upload.filename).replace("\\", "/").split("/") if p.strip(". ")]
        if not parts or any(map(is_clutter, parts)):
            continue
        wanted = Path(*map(_safe, parts[-MOST_FOLDERS - 1 :]))
        path = folder / wanted
        # Two files of one name are both kept, and a name is never changed: code may depend on it.
        if path.exists() or any(parent.is_file() for parent in path.parents):
            homes = (folder / str(number) for number in range(2, len(uploads) + 3))
            path = next(home for home in homes if not home.exists()) / wanted
        path.parent.mkdir(parents=True, exist_ok=True)
        upload.save(path)
        upload.close()
        saved.append(path)
    return saved


def _safe(name: str) -> str:
    """A long name is cut before its suffix, which says how to read it."""
    if sys.platform != "win32" and name.isprintable() and len(name.encode()) <= LONGEST_NAME:
        return name
    stem, dot, suffix = name.rpartition(".")
    if not dot or not suffix.strip() or len(suffix) > LONGEST_SUFFIX:
        return file_name(name)
    return f"{file_name(stem)}.{file_name(suffix)}"
