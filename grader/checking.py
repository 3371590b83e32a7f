"""The check of one hand-in, from its files to its verdict."""

import filecmp
from dataclasses import replace

from grader.claims.claim import Evidence
from grader.claims.exports import exported
from grader.handin.files import HandIn
from grader.judge.answers import Answers
from grader.judge.verdict import judge
from grader.read.documents.document_formats import SUFFIXES
from grader.report.examination import reported
from grader.report.outline import reported_dim
from grader.results import Assessment
from grader.run.run_context import RunContext, Waiting
from grader.run.scripts import from_code
from grader.settings import Settings
from grader.wording import TEMPLATES


def check(
    hand_in: HandIn, answers: Answers, settings: Settings, waiting: Waiting | None = None
) -> Assessment:
    """With `waiting`, a slow script gets that long at full size, so that its figures are known."""
    hand_in = _without_untouched_starter(hand_in)
    evidence = Evidence(findings=hand_in.findings) + exported(hand_in, answers.dataset)
    report = reported(hand_in, answers.dataset, settings)
    context = RunContext(hand_in, answers, settings, waiting, reported_dim(report.findings))
    return judge(evidence + from_code(context) + report, answers, settings)


def check_either(
    hand_in: HandIn, answers: Answers, settings: Settings, opposition_pages: int
) -> Assessment:
    """The check of a group's work, or of a written opposition if that is what the hand-in is."""
    assessment = check(hand_in, answers, settings)
    if not hand_in.with_suffix(*SUFFIXES):
        return assessment
    from grader.report.written_opposition import check_opposition, is_opposition

    if not is_opposition(hand_in, assessment):
        return assessment
    return check_opposition(hand_in, answers, replace(settings, page_limit=opposition_pages))


def _without_untouched_starter(hand_in: HandIn) -> HandIn:
    """A group that works in MATLAB leaves the kit's Python file as it is, and hands it in."""
    starter = TEMPLATES / "starter" / "classifier.py"
    copies = [f for f in hand_in.with_suffix(".py") if filecmp.cmp(f.path, starter, shallow=False)]
    others = tuple(file for file in hand_in.files if file not in copies)
    return replace(hand_in, files=others) if others else hand_in
