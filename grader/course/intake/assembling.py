"""One group's files, put together from its parcels."""

import errno
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from grader.course.intake.download import Parcel
from grader.course.intake.versions import LONGEST_PATH, content_digest
from grader.course.names import file_name
from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.handin.archives import Allowance, is_clutter
from grader.handin.files import open_hand_in, shown

Files = dict[str, Path]
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".tex", ".md", ".rtf", ".pages")
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".eps", ".gif", ".bib", ".html")
# Canvas turns a second classify.m into classify-1.m, which no other file can call.
_SENT_AGAIN = re.compile(r"-\d{1,2}(?=\.(m|mlx|py)$)")
_NUMBERED = re.compile(r"-(\d+)(?=\.\w+$)")


@dataclass(frozen=True)
class Assembled:
    files: Files
    refused: tuple[Finding, ...]
    # Two members sent different files of one name, so each has a folder of their own.
    has_conflict: bool
    # Files that were left out, each with the one that was sent in its place.
    resent: tuple[tuple[str, str], ...]


def assemble(parcels: Sequence[Parcel], stack: ExitStack) -> Assembled:
    """The files stay readable until `stack` is closed."""
    refused: list[Finding] = []
    senders: dict[str, Files] = {}
    parcels, resent = _latest_uploads(parcels)
    for parcel in _with_own_names(parcels):
        is_file = not parcel.path.is_dir()
        if is_file and not parcel.path.is_file():
            refused.append(unreadable(parcel.file, Unreadable("link")))
            continue
        if is_file and is_clutter(parcel.file):
            continue
        hand_in = stack.enter_context(open_hand_in(parcel.path))
        refused += [_as_sent(finding, parcel) for finding in hand_in.findings]
        files = {file.name: file.path for file in hand_in.files}
        if is_file and parcel.path.suffix.lower() != ".zip":
            files = {_plain_name(parcel.file): parcel.path}
        sender = f"{parcel.sender} {parcel.sender_id}" if parcel.platform else parcel.place
        earlier = senders.setdefault(sender, {})
        files = _unwrapped(files)
        prefix = f"{len(earlier)}/" if _clash([earlier, files]) else ""
        earlier.update({prefix + name: path for name, path in files.items()})
    has_conflict = _clash(list(senders.values()))
    merged = {
        f"{file_name(sender)}/{name}" if has_conflict else name: path
        for sender, files in senders.items()
        for name, path in files.items()
    }
    kept, past_limits = _within_limits(merged)
    refused += past_limits
    distinct = [finding for at, finding in enumerate(refused) if finding not in refused[:at]]
    return Assembled(kept, tuple(distinct), has_conflict, tuple(resent))


def _within_limits(files: Files) -> tuple[Files, list[Finding]]:
    """The files that are kept, and a finding for each of the others."""
    allowance, kept, refused = Allowance(), {}, []
    # The smallest first, so that one huge file does not cost a group its report.
    for name, path in sorted(files.items(), key=lambda item: item[1].stat().st_size):
        try:
            if len(name.encode()) > LONGEST_PATH:
                raise Unreadable("damaged", os.strerror(errno.ENAMETOOLONG))
            allowance.spend(1, path.stat().st_size)
            kept[name] = path
        except Unreadable as error:
            refused.append(unreadable(name, error))
    return kept, refused


def _plain_name(name: str) -> str:
    path = PurePosixPath(name.replace("/", "_"))
    return file_name(path.stem) + re.sub(r"[^\w.]", "_", path.suffix)[:20]


def half(name: str) -> str | None:
    """Which half of a hand-in a file is: "report", or "work" for code and results."""
    suffix = PurePosixPath(name).suffix.lower()
    return None if suffix in _PICTURES else "report" if suffix in DOCUMENTS else "work"


def halves(names: Iterable[str]) -> set[str]:
    return set(filter(None, map(half, names)))


def is_named_opposition(files: Files) -> bool:
    """Nothing but documents, each called an opposition and none a report, or "after" one."""
    names = [PurePosixPath(name).stem.casefold() for name in files if half(name)]
    as_report = r"rapport|report|(?:efter|after|post)[\W_]*oppo"
    return halves(files) == {"report"} and all(
        re.search("oppos|oppon", name) and not re.search(as_report, name) for name in names
    )


def carried_over(later: Files, before: Files) -> Files:
    """A later hand-in often has the report alone, or the code alone. The other half stands."""
    sent = halves(later)
    # Pictures go with the report, whose source may show them.
    kept = {n: path for n, path in before.items() if sent and (half(n) or "report") not in sent}
    kept = {name: path for name, path in kept.items() if name not in later}
    return {} if _clash([kept, later]) else kept


def _as_sent(finding: Finding, parcel: Parcel) -> Finding:
    """About the file under the name that the group gave it."""
    if not finding.source or not parcel.file:
        return finding
    file = finding.source.file.replace(shown(parcel.path.name), parcel.file, 1)
    return replace(finding, source=replace(finding.source, file=file))


def _latest_uploads(parcels: Sequence[Parcel]) -> tuple[list[Parcel], list[tuple[str, str]]]:
    """Canvas calls the uploads of one name x, x-1, x-2. Any other numbering is the group's own."""
    kept, resent = [], []
    series = defaultdict(list)
    for parcel in parcels:
        # Pictures are often numbered, and one too many does no harm.
        is_upload = parcel.platform == "canvas" and half(parcel.file)
        name = _NUMBERED.sub("", parcel.file) if is_upload else parcel.place
        series[parcel.sender_id, name].append(parcel)
    for (_, name), uploads in series.items():
        *earlier, latest = ordered = sorted(uploads, key=lambda parcel: parcel.upload)
        numbers = [found[1] if (found := _NUMBERED.search(p.file)) else "" for p in ordered]
        if earlier and numbers == ["", *map(str, range(1, len(ordered)))]:
            kept.append(replace(latest, file=name))
            resent += [(parcel.file, latest.file) for parcel in earlier]
        else:
            kept += uploads
    return kept, resent


def _with_own_names(parcels: Sequence[Parcel]) -> list[Parcel]:
    """part-1.m and part-2.m keep their numbers: these are the group's own."""
    plain = [_SENT_AGAIN.sub("", p.file) if p.platform == "canvas" else p.file for p in parcels]
    uses = Counter((parcel.sender_id, name) for parcel, name in zip(parcels, plain, strict=True))
    return [
        replace(parcel, file=name) if uses[parcel.sender_id, name] == 1 else parcel
        for parcel, name in zip(parcels, plain, strict=True)
    ]


def _unwrapped(files: Files) -> Files:
    """Without the folders that hold everything."""
    while files and all("/" in name for name in files):
        if len({name.partition("/")[0] for name in files}) > 1:
            break
        files = {name.partition("/")[2]: path for name, path in files.items()}
    return files


def _clash(copies: Sequence[Files]) -> bool:
    """Whether one name stands for different things."""
    seen: Files = {}
    for files in copies:
        for name, path in files.items():
            first = seen.setdefault(name, path)
            if first != path and content_digest(first) != content_digest(path):
                return True
    return any(str(folder) in seen for name in seen for folder in PurePosixPath(name).parents)
