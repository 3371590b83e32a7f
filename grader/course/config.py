"""course.toml. Each setting is declared here once, with its type and its default."""

import difflib
import re
import secrets
import tomllib
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from zoneinfo import ZoneInfo

import msgspec

from grader.course.layout import CONFIG
from grader.course.rubric import CHECKS, MOST_POINTS, Point, completed
from grader.course.times import parse_time
from grader.errors import Unreadable
from grader.read.text import decode
from grader.reference.problem import Method
from grader.settings import SECTIONS, DraftMethod, Limits, Settings
from grader.wording import LANGUAGES, WordedError

FORMAT = 1
Kind = Literal["report", "opposition", "corrected"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Count = Annotated[int, msgspec.Meta(ge=1)]
Times = dict[Kind, datetime]
# Signs that TOML refuses, and that are hard to see for what they are.
_HINTS = {"\\": "backslash", "“”‘’": "quotes", "\u00a0": "no-break-space"}


class Opposition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    # Programmes that share a list. Any other programme has a list of its own.
    lists: tuple[tuple[str, ...], ...] = ()
    page_limit: Count = 1


class Feedback(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    working_days: Annotated[int, msgspec.Meta(ge=0, le=365)] = 10
    country: str = "SE"
    # Whether what students get holds the reference's values and labels.
    show_answers: bool = False


class Draft(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    method: DraftMethod = "formulas"


class Kit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What only the rules in a students' kit have."""

    # The group whose own data is in the kit. Empty where all have the same.
    group: str = ""
    is_drawn: bool = False
    # Of a drawn set. The original, and last year's, have the same file name.
    data_mark: str = ""


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    data: Annotated[str, msgspec.Meta(min_length=1)]
    format: int = FORMAT
    name: str = ""
    first_per_class: Count | None = None
    data_seed: int | Annotated[str, msgspec.Meta(min_length=1)] | None = None
    data_for: Literal["course", "group"] = "course"
    require_code: bool = False
    language: str = "en"
    time_zone: str = "Europe/Stockholm"
    roster: str | None = None
    methods: tuple[Method, ...] = ()
    tracks: dict[str, tuple[Method, ...]] = msgspec.field(
        default_factory=lambda: {"A": ("nearest", "centroid"), "B": ("subspace",)}
    )
    dims: tuple[Count, Count] | None = None
    page_limit: Count = 2
    sections: tuple[str, ...] = SECTIONS
    moments: tuple[str, ...] = ("report", "presentation", "written-opposition", "oral-opposition")
    limits: Limits = Limits()
    opposition: Opposition = Opposition()
    feedback: Feedback = Feedback()
    draft: Draft = Draft()
    kit: Kit = Kit()
    # None stands for the assignment's own points.
    rubric: tuple[Point, ...] | None = None
    # By programme, with "" for everyone, and by group. The times are in UTC.
    deadlines: dict[str, Times] = {}
    extensions: dict[str, Times] = {}

    @property
    def points(self) -> tuple[Point, ...]:
        return completed(self.rubric, self.moments)

    def settings(self, track: str = "", number: int | None = None) -> Settings:
        """What a group of this track and number is held to."""
        return Settings(
            methods=self.tracks.get(track, self.methods),
            allowed_dims=self.dims,
            # A course whose rubric has no such point gives its groups no class of their own.
            group=number if any(point.check == "own-class" for point in self.points) else None,
            page_limit=self.page_limit,
            sections=self.sections,
            limits=self.limits,
            require_code=self.require_code,
            data_is_drawn=self.data_seed is not None or self.kit.is_drawn,
            data_per_group=self.data_for == "group",
            draft_method=self.draft.method,
        )

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


def read_config(path: Path) -> Config:
    try:
        text = re.sub(r"\r\n?", "\n", decode(path.read_bytes()))
        return _config(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        hints = [hint for signs, hint in _HINTS.items() if set(signs) & set(line)]
        told = {"detail": str(error), "line": line.strip(), "hints": hints}
        raise WordedError("config.syntax", path=path, **told) from error
    except Unreadable as error:
        raise WordedError("config.not-text", path=path) from error
    except WordedError as error:
        error.values["path"] = path
        raise


def mistake(key: str, why: str, **values: Any) -> WordedError:
    """About one setting. `why` is a key under [error.setting] in the wording."""
    return WordedError("config.setting", path=CONFIG, key=key, why=why, values=values)


def _config(table: dict[str, Any]) -> Config:
    if table.get("format", FORMAT) != FORMAT:
        raise mistake("format", "format", known=FORMAT)
    _refuse_unknown(table, Config.__struct_fields__)
    tables = {"limits": Limits, "opposition": Opposition, "feedback": Feedback, "draft": Draft}
    for key, kind in tables.items():
        _refuse_unknown(table.get(key), tuple(kind.__annotations__), f"{key}.")
    for point in table["rubric"] if isinstance(table.get("rubric"), list) else ():
        _refuse_unknown(point, Point.__struct_fields__, "rubric.")
    deadlines, extensions = (_table(key, table.pop(key, {})) for key in ("deadlines", "extensions"))
    for track, methods in _table("tracks", table.get("tracks", {})).items():
        _convert(methods, tuple[Method, ...], f"tracks.{track}")
    config: Config = _convert(table, Config)
    _check(config)
    _check_rubric(config)
    # A seed of our own choice could be lost, and then every group's results would be wrong.
    if config.data_for == "group" and config.data_seed is None:
        raise mistake("data_seed", "seed-needed", example=secrets.token_hex(6))
    zone = config.zone
    for_all = {key: value for key, value in deadlines.items() if not isinstance(value, dict)}
    by_programme = {key: value for key, value in deadlines.items() if key not in for_all}
    return msgspec.structs.replace(
        config,
        deadlines={
            "": _times("deadlines", for_all, zone),
            **{key: _times(f"deadlines.{key}", times, zone) for key, times in by_programme.items()},
        },
        extensions={
            key: _times(f"extensions.{key}", times, zone) for key, times in extensions.items()
        },
    )


def _convert(value: Any, kind: Any, key: str = "") -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        place = place.strip("`.") or "".join(re.findall(r"field `(\w+)`", problem))
        raise mistake(
            key + place, "value", detail=problem, choices=_choices(key + place, problem)
        ) from error


def _choices(key: str, problem: str) -> tuple[str, ...]:
    kinds = {"draft.method": DraftMethod, "data_for": Literal["course", "group"]}
    return get_args(kinds.get(key, Method)) if "enum value" in problem else ()


def _table(key: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise mistake(key, "table", name=key)
    return value


def _refuse_unknown(table: Any, known: tuple[str, ...], prefix: str = "") -> None:
    for key in table if isinstance(table, dict) else ():
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, 1)
            is_misplaced = bool(prefix) and key in Config.__struct_fields__
            raise mistake(
                prefix + key, "unknown", close=close, known=known, is_misplaced=is_misplaced
            )


def _times(key: str, table: Any, zone: ZoneInfo) -> Times:
    _refuse_unknown(_table(key, table), KINDS, f"{key}.")
    times = {}
    for kind, value in table.items():
        try:
            times[kind] = parse_time(str(value), zone)
        except ValueError as error:
            raise mistake(f"{key}.{kind}", "time", typed=value) from error
    return times


def _check(config: Config) -> None:
    if config.language not in LANGUAGES:
        raise mistake("language", "choice", choices=LANGUAGES)
    try:
        ZoneInfo(config.time_zone)
    except (KeyError, ValueError, OSError) as error:
        raise mistake("time_zone", "zone") from error
    if config.dims and config.dims[0] > config.dims[1]:
        raise mistake("dims", "dims")
    if not all(map(str.strip, config.sections)):
        raise mistake("sections", "sections")
    moments = config.moments
    if not moments or not all(moments) or len(set(moments)) < len(moments):
        raise mistake("moments", "moments")
    for name, value in vars(config.limits).items():
        if not 0 < value <= 10**6:
            raise mistake(f"limits.{name}", "limit")
    listed = [programme.casefold() for shared in config.opposition.lists for programme in shared]
    if len(set(listed)) < len(listed):
        raise mistake("opposition.lists", "lists")


def _check_rubric(config: Config) -> None:
    points = config.points
    if len(points) > MOST_POINTS:
        raise mistake("rubric", "many-points", most=MOST_POINTS)
    for name, count in Counter(point.name.casefold() for point in points).items():
        if count > 1:
            raise mistake("rubric", "point-twice", name=name)
    for point in points:
        if point.moment not in config.moments:
            raise mistake(f"rubric.{point.name}.moment", "choice", choices=config.moments)
        if point.check and point.check not in (known := CHECKS.get(point.moment, ())):
            raise mistake(f"rubric.{point.name}.check", "choice", choices=(*known, '""'))
