"""One group's files, put together from its parcels."""

import errno
import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from grader.course.intake.download.halves import Files, half_of, halves
from grader.course.intake.download.parcels import Parcel
from grader.course.intake.download.resending import as_uploaded
from grader.course.intake.versions import LONGEST_PATH, content_digest
from grader.course.names import file_name
from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.handin.archives import Allowance, is_clutter
from grader.handin.files import open_hand_in, shown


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
    parcels, resent = as_uploaded(parcels)
    has_copies = False
    for parcel in parcels:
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
        earlier = senders.setdefault(parcel.origin, {})
        files = _unwrapped(files)
        prefix = f"{len(earlier)}/" if _clash([earlier, files]) else ""
        has_copies |= bool(prefix)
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
    return Assembled(kept, tuple(distinct), has_conflict or has_copies, tuple(resent))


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


def carried_over(later: Files, before: Files) -> Files:
    """A later hand-in often has the report alone, or the code alone. The other half stands."""
    sent = halves(later)
    kept = {n: path for n, path in before.items() if half_of(n) not in sent and n not in later}
    return {} if _clash([kept, later]) else kept


def _as_sent(finding: Finding, parcel: Parcel) -> Finding:
    """About the file under the name that the group gave it."""
    if not finding.source or not parcel.file:
        return finding
    file = finding.source.file.replace(shown(parcel.path.name), parcel.file, 1)
    return replace(finding, source=replace(finding.source, file=file))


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
