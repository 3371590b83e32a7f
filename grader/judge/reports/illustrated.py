from collections.abc import Sequence

from grader.claims.claim import Evidence
from grader.findings import Finding
from grader.judge.case import Case
from grader.judge.diagnosis import Ruling


def about_illustrations(evidence: Evidence, rulings: Sequence[Ruling], case: Case) -> list[Finding]:
    return []
