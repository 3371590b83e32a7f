"""Results that a group saved in files."""

import filecmp
from pathlib import Path

from grader.case import Case
from grader.claims.contents import Found, claims_in
from grader.claims.provenance import Provenance
from grader.errors import Unreadable
from grader.findings import Source, unreadable
from grader.handin.files import File
from grader.isolation import isolated
from grader.read.formats import SUFFIXES, Reader, reader_for
from grader.results import Evidence
from grader.settings import MEGABYTE

LARGEST_FILE_MB = 256
LARGEST_TEXT_MB = 32
MOST_FILES = 200
_FROM_PYTHON = (".npy", ".npz", ".json", ".h5", ".hdf5")
_NOT_RESULTS = ("readme", "license", "licence", "requirements", "makefile", "lasmig", "läsmig")


def examine(case: Case) -> Evidence:
    files = [
        file
        for file in case.hand_in.with_suffix(*SUFFIXES)
        if not file.stem.lower().startswith(_NOT_RESULTS) and not _is_a_copy_of_the_data(file, case)
    ]
    evidence = Evidence()
    if len(files) > MOST_FILES:
        refusal = Unreadable("too-many-files", str(MOST_FILES))
        evidence = Evidence(findings=(unreadable(files[MOST_FILES].name, refusal),))
    is_python = bool(case.hand_in.with_suffix(".py", ".ipynb")) and not case.hand_in.with_suffix(
        ".m", ".mlx"
    )
    for file in files[:MOST_FILES]:
        first_index = (
            0 if file.suffix in _FROM_PYTHON or (is_python and file.suffix != ".mat") else 1
        )
        try:
            found = _read(
                file, Provenance(case.dataset, Source(file.name, first_index=first_index))
            )
        except Unreadable as error:
            if file.suffix or error.reason != "not-text":
                evidence += Evidence(findings=(unreadable(file.name, error),))
        else:
            evidence += Evidence(findings=tuple(found.findings))
            evidence += case.judge.weigh(found.claims, found.intermediates)
    return evidence


def _read(file: File, provenance: Provenance) -> Found:
    is_text = file.suffix not in (".mat", ".npy", ".npz", ".h5", ".hdf5")
    limit = LARGEST_TEXT_MB if is_text else LARGEST_FILE_MB
    if file.path.stat().st_size > limit * MEGABYTE:
        raise Unreadable("too-large", str(limit))
    return isolated(_claims, reader_for(file.path), file.path, provenance)


def _claims(reader: Reader, path: Path, provenance: Provenance) -> Found:
    return claims_in(reader(path), provenance)


def _is_a_copy_of_the_data(file: File, case: Case) -> bool:
    """The file that the data came from is still read, since it may be a saved workspace."""
    originals = {Path(part.file) for part in case.dataset.parts}
    return file.path.resolve() not in originals and any(
        original.exists() and filecmp.cmp(file.path, original, shallow=False)
        for original in originals
    )
