"""The check of one hand-in, from its files to its verdict."""

from grader import exports
from grader.case import Case
from grader.handin.files import HandIn
from grader.judge.answers import Answers
from grader.judge.judge import Judge
from grader.judge.verdict import conclude
from grader.report import examination
from grader.results import Assessment, Evidence
from grader.run import scripts
from grader.run.python import modules
from grader.settings import Settings


def check(hand_in: HandIn, answers: Answers, settings: Settings) -> Assessment:
    case = Case(hand_in, Judge(answers, settings))
    evidence = Evidence(findings=hand_in.findings) + exports.examine(case)
    evidence += scripts.examine(case, modules.examine(case))
    evidence += examination.examine(case, evidence)
    return conclude(evidence, answers, settings)
