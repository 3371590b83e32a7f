"""Starting a course folder: from nothing, or from last year's."""

import secrets
from pathlib import Path

import msgspec

from grader.course.config import read_config
from grader.course.folder import Course
from grader.course.layout import CONFIG, FOLDERS, STARTER
from grader.data.loading import data_files, load_dataset
from grader.handin.archives import is_clutter
from grader.handin.files import shown
from grader.read.text import decode
from grader.wording import TEMPLATES, WordedError, Wording
from grader.write.draft.generated_files import write_whole

USUAL_DIMS = (5, 10)


def create_course(folder: Path, data: str, language: str = "en") -> Course:
    _refuse_existing(folder)
    problem = load_dataset(data).problem
    text = Wording(language).render(
        "course/course.toml",
        # A JSON string is a TOML string too.
        data=msgspec.json.encode(_as_seen_from(folder, data)).decode(),
        name=msgspec.json.encode(shown(folder.resolve().name)).decode(),
        dims=list(USUAL_DIMS),
        dims_fit=min(problem.features - 1, problem.train_sizes.min()) >= USUAL_DIMS[1],
    )
    return _completed(folder, f"{text}\n")


def create_from(folder: Path, earlier: Course, data: str | None, language: str | None) -> Course:
    """With its settings, rubric, saved comments and own files, and nothing of its students."""
    import tomlkit

    _refuse_existing(folder)
    settings = tomlkit.parse(decode((earlier.folder / CONFIG).read_bytes()))
    source = earlier.folder / Path(earlier.config.data).expanduser()
    data = data or (str(source) if source.exists() else earlier.config.data)
    load_dataset(data)
    if Path(data).exists() and (path := Path(data).resolve()).is_relative_to(earlier.folder):
        # Last year's folder may be put away, so data that lies in it comes along.
        data = str(folder / path.relative_to(earlier.folder))
        _copy(data_files(path), earlier.folder, folder)
    settings.update(data=_as_seen_from(folder, data), name=shown(folder.resolve().name))
    settings.update({"language": language} if language else {})
    if "data_seed" in settings:
        settings["data_seed"] = secrets.token_hex(6)
    settings.pop("roster", None)
    for dated in ("deadlines", "extensions"):
        if dated in settings:
            for key in list(settings[dated]):
                del settings[dated][key]
    own = [path for name in (STARTER, "templates") for path in (earlier.folder / name).rglob("*")]
    _copy(own, earlier.folder, folder)
    course = _completed(folder, tomlkit.dumps(settings))
    with earlier.gradebook() as old, course.gradebook() as new:
        for text in old.comments().values():
            new.save_comment(text)
    return course


def _refuse_existing(folder: Path) -> None:
    if (folder / CONFIG).exists():
        raise WordedError("course-exists", path=folder / CONFIG)


def _as_seen_from(folder: Path, data: str) -> str:
    if not Path(data).exists():
        return data
    path, home = Path(data).resolve(), folder.resolve()
    return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()


def _copy(paths: list[Path], home: Path, folder: Path) -> None:
    """What is already there stays, unless a full disk has left it empty."""
    for path in paths:
        copy = folder / path.relative_to(home)
        is_wanted = path.is_file() and not any(map(is_clutter, path.relative_to(home).parts))
        if is_wanted and not (copy.exists() and copy.stat().st_size):
            write_whole(copy, path.read_bytes())


def _completed(folder: Path, settings: str) -> Course:
    (folder / FOLDERS["report"]).mkdir(parents=True, exist_ok=True)
    _copy(list((TEMPLATES / STARTER).glob("*.*")), TEMPLATES, folder)
    # Last, since it makes the folder a course, which `init` then leaves alone.
    write_whole(folder / CONFIG, settings.encode())
    return Course(folder.resolve(), read_config(folder / CONFIG))
