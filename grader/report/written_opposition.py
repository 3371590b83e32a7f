"""The check of a handed-in opposition: its length, and an answer under each question."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.errors import Unreadable
from grader.findings import Finding, Severity, Source, unreadable
from grader.handin.files import File, HandIn
from grader.judge.answers import Answers
from grader.read.documents.document import Document
from grader.read.documents.document_formats import SUFFIXES, read_document
from grader.read.table import Passage
from grader.report import passed_over
from grader.report.choosing import MOST_DOCUMENTS
from grader.report.document_kinds import has_outcome, kind_of
from grader.report.opposed_groups import opposed_group
from grader.report.opposition_answers import read_answers, word_count
from grader.report.other_files import not_read
from grader.report.outline import report_file
from grader.report.writing.authorship import own_prose
from grader.report.writing.surveying import answers_of
from grader.results import Assessment, Verdict
from grader.settings import Settings

# An opposition is about a page. A cover, or a few lines that spill over, is only a warning.
SPILLED_WORDS = 100
# More than any page holds, for the formats that have no pages.
WORDS_ON_A_PAGE = 900
FEWEST_WORDS = 80
# What a packet holds beside the opposition.
_FROM_THE_PACKET = ("comparison", "report")
_CODE = (".m", ".mlx", ".py", ".ipynb")
_UNSURE = "opposition-not-placed"


def check_opposition(hand_in: HandIn, answers: Answers, settings: Settings) -> Assessment:
    """`settings.page_limit` is the opposition's. Whether the answers are good is not judged."""
    chosen, findings = _choose(hand_in)
    unread = not_read(hand_in, has_report=bool(chosen))
    if not chosen:
        none = Finding("opposition-none", "warning")
        return Assessment("unchecked", (), (*hand_in.findings, *findings, *unread, none))
    file, document = chosen
    findings = [*_length(file, document, settings.page_limit), *_answers(file, document)]
    findings.sort(key=lambda finding: finding.severity != "error")
    verdict: Verdict = "unchecked" if any(f.code == _UNSURE for f in findings) else "correct"
    if any(finding.severity == "error" for finding in findings):
        verdict = "incorrect"
    values = {"pages": document.pages, "words": word_count(document.text)}
    taken = Finding(
        "opposition-taken",
        "note",
        values | {"answers": answers_of(document), "prose": own_prose(document)},
        Source(file.name),
    )
    beside = [other for other in hand_in.with_suffix(*SUFFIXES) if other != file]
    notes = [passed_over.note(beside, "beside-opposition")] if beside else []
    if groups := opposed_group(document):
        about = Finding("opposition-about", "note", {"groups": list(groups)}, Source(file.name))
        notes.insert(0, about)
    return Assessment(verdict, (), (*findings, *hand_in.findings, *unread, taken, *notes))


def is_opposition(hand_in: HandIn, as_work: Assessment) -> bool:
    """Whether a hand-in is a written opposition, given what its check as a group's work found.

    One that also holds a report, code or results is the group's work.
    """
    report, codes = report_file(as_work.findings), {finding.code for finding in as_work.findings}
    has_work = any(result.source.file != report for result in as_work.results)
    is_whole_report = report and "report-sections-missing" not in codes
    if has_work or is_whole_report or hand_in.with_suffix(*_CODE):
        return False
    if not (chosen := _choose(hand_in)[0]):
        return False
    file, document = chosen
    if kind_of(file.name, document) == "opposition":
        return report is None
    return report in (None, file.name) and _has_the_headings(document) and not has_outcome(document)


def _has_the_headings(document: Document) -> bool:
    return sum(answer.has_heading for answer in read_answers(document)) > 2


def _choose(hand_in: HandIn) -> tuple[tuple[File, Document] | None, list[Finding]]:
    files = [file for file in hand_in.with_suffix(*SUFFIXES) if not file.stem.startswith("~$")]
    files.sort(key=lambda f: ("oppo" not in f.name.lower(), SUFFIXES.index(f.suffix)))
    read, findings = [], []
    for file in files[:MOST_DOCUMENTS]:
        try:
            read.append((file, read_document(file.path)))
        except Unreadable as error:
            findings.append(unreadable(file.name, error))

    def likeliness(candidate: tuple[File, Document]) -> tuple[bool, int, bool]:
        file, document = candidate
        # An untouched skeleton, or a PDF that was set before the text was written, may lie beside.
        answered = sum(answer.is_given for answer in read_answers(document))
        return kind_of(file.name, document) == "opposition", answered, not document.prompts

    def may_be(file: File, document: Document) -> bool:
        kind = kind_of(file.name, document)
        if kind == "opposition" or _has_the_headings(document):
            return True
        return len(files) == 1 and PurePosixPath(file.name).stem not in _FROM_THE_PACKET

    best = max((pair for pair in read if may_be(*pair)), key=likeliness, default=None)
    # The skeleton must not stand in for an opposition that could not be read.
    if best and findings and not likeliness(best)[1]:
        return None, findings
    return best, findings


def _length(file: File, document: Document, limit: int) -> Iterator[Finding]:
    words, source = word_count(document.text), Source(file.name)
    if document.pages and document.pages > limit:
        on_page = Counter(box.page for p in document.passages for _, _, box in p.words)
        spilled = sum(count for _, count in on_page.most_common()[limit:])
        values = {"pages": document.pages, "limit": limit}
        severity: Severity = "error" if spilled > SPILLED_WORDS else "warning"
        yield Finding("opposition-too-long", severity, values, source)
    elif not document.pages and words > WORDS_ON_A_PAGE * limit:
        yield Finding("opposition-many-words", "warning", {"words": words, "limit": limit}, source)
    elif words < FEWEST_WORDS:
        yield Finding("opposition-short", "warning", {"words": words}, source)


def _answers(file: File, document: Document) -> Iterator[Finding]:
    unplaced = []
    for answer in read_answers(document):
        heading = answer.heading or Passage("")
        source = Source(file.name, line=heading.line, page=heading.page)
        values = {"topic": answer.topic, "has_prompt": answer.has_prompt}
        if answer.is_given:
            if answer.has_prompt:
                yield Finding("opposition-prompt", "warning", values, source)
        elif answer.has_prompt or (answer.has_heading and not answer.is_mentioned):
            yield Finding("opposition-no-answer", "error", values, source)
        else:
            unplaced.append({"topic": answer.topic, "is_mentioned": answer.is_mentioned})
    if unplaced:
        yield Finding(_UNSURE, "warning", {"topics": unplaced}, Source(file.name))
