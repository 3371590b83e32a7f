"""Results that a group saved in files."""

from pathlib import Path

from grader.claims.claim import Evidence
from grader.claims.contents import claims_in
from grader.claims.provenance import Provenance
from grader.data.dataset import Dataset
from grader.data.stored_form import copied_file
from grader.errors import Unreadable
from grader.findings import Source, unreadable
from grader.handin.files import File, HandIn
from grader.isolation import isolated
from grader.read.formats import SUFFIXES, Reader, reader_for
from grader.settings import MEGABYTE

LARGEST_FILE_MB = 256
LARGEST_TEXT_MB = 32
MOST_FILES = 200
_FROM_PYTHON = (".npy", ".npz", ".json", ".h5", ".hdf5")
_NOT_RESULTS = ("readme", "license", "licence", "requirements", "makefile", "lasmig", "läsmig")


def exported(hand_in: HandIn, dataset: Dataset) -> Evidence:
    files = [
        file
        for file in hand_in.with_suffix(*SUFFIXES)
        if not file.stem.lower().startswith(_NOT_RESULTS)
        and not _is_a_copy_of_the_data(file, dataset)
    ]
    evidence = Evidence()
    if len(files) > MOST_FILES:
        refusal = Unreadable("too-many-files", str(MOST_FILES))
        evidence = Evidence(findings=(unreadable(files[MOST_FILES].name, refusal),))
    is_python = bool(hand_in.with_suffix(".py", ".ipynb")) and not hand_in.with_suffix(".m", ".mlx")
    for file in files[:MOST_FILES]:
        first_index = (
            0 if file.suffix in _FROM_PYTHON or (is_python and file.suffix != ".mat") else 1
        )
        try:
            evidence += _read(file, Provenance(dataset, Source(file.name, first_index=first_index)))
        except Unreadable as error:
            if file.suffix or error.reason != "not-text":
                evidence += Evidence(findings=(unreadable(file.name, error),))
    return evidence


def _read(file: File, provenance: Provenance) -> Evidence:
    is_text = file.suffix not in (".mat", ".npy", ".npz", ".h5", ".hdf5")
    limit = LARGEST_TEXT_MB if is_text else LARGEST_FILE_MB
    if file.path.stat().st_size > limit * MEGABYTE:
        raise Unreadable("too-large", str(limit))
    return isolated(_claims, reader_for(file.path), file.path, provenance)


def _claims(reader: Reader, path: Path, provenance: Provenance) -> Evidence:
    contents = reader(path)
    evidence = claims_in(contents, provenance)
    if contents.unread:
        lost = Unreadable("some-variables", ", ".join(contents.unread)[:200])
        evidence += Evidence(findings=(unreadable(provenance.source.file, lost),))
    return evidence


def _is_a_copy_of_the_data(file: File, dataset: Dataset) -> bool:
    """The file that the data came from is still read, since it may be a saved workspace."""
    originals = {Path(part.file) for part in dataset.parts}
    return file.path.resolve() not in originals and bool(copied_file(file.path, dataset))
