"""Undoing what Canvas does to the name of a file that is sent again."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.course.intake.download.halves import CODE, is_work_or_text
from grader.course.intake.download.parcels import Parcel

LARGEST_SEARCHED = 1 << 20
_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_ADDED = re.compile(rf"-(?:(?P<uuid>{_UUID})|(?P<number>\d{{1,2}}))(?=\.\w+$)")


def as_uploaded(parcels: Sequence[Parcel]) -> tuple[list[Parcel], list[tuple[str, str]]]:
    """The parcels to keep, and each file that is left out with the one sent in its place."""
    series = defaultdict(list)
    for parcel in parcels:
        # Pictures are often numbered, and one too many does no harm.
        is_upload = parcel.platform == "canvas" and is_work_or_text(parcel.file)
        series[parcel.origin, _plain(parcel) if is_upload else parcel.place].append(parcel)
    kept, resent = [], []
    for (_, name), uploads in series.items():
        *earlier, latest = ordered = sorted(uploads, key=lambda parcel: parcel.upload)
        if earlier and _is_one_file(ordered):
            kept.append(replace(latest, file=name))
            resent += [(one.file, latest.file) for one in earlier if one.upload != latest.upload]
        else:
            kept += uploads
    uses = Counter((parcel.origin, _plain(parcel)) for parcel in kept)
    return [
        replace(parcel, file=_plain(parcel))
        if uses[parcel.origin, _plain(parcel)] == 1 and _was_renamed(parcel, kept)
        else parcel
        for parcel in kept
    ], resent


def _plain(parcel: Parcel) -> str:
    return _ADDED.sub("", parcel.file)


def _is_one_file(uploads: Sequence[Parcel]) -> bool:
    """Canvas calls them x, x-1, x-2 and at last x-UUID. Any other numbering is the group's own."""
    added = [_ADDED.search(parcel.file) for parcel in uploads]
    numbers = [found["number"] if found else "0" for found in added]
    if None in numbers or len(set(numbers)) == 1:
        return True
    return numbers == [str(at) for at in range(len(uploads))]


def _was_renamed(parcel: Parcel, others: Sequence[Parcel]) -> bool:
    """No code can call classify-1.m. A data file has its own name if the code uses that."""
    found = _ADDED.search(parcel.file) if parcel.platform == "canvas" else None
    if not found or found["uuid"] or _suffix(parcel) in CODE:
        return bool(found)
    code = b"\n".join(
        one.path.read_bytes()
        for one in others
        if _suffix(one) in CODE
        and one.path.is_file()
        and one.path.stat().st_size < LARGEST_SEARCHED
    )
    numbered, plain = (PurePosixPath(name).stem.encode() for name in (parcel.file, _plain(parcel)))
    is_used = re.search(rb"\b%s(\.\w+|['\";\s])" % re.escape(plain), code + b"\n")
    return bool(is_used) and numbered not in code


def _suffix(parcel: Parcel) -> str:
    return PurePosixPath(parcel.file).suffix.lower()
