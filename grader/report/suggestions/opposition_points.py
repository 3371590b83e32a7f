"""Whether an opposition answers each of its four questions. How well is the teacher's to judge."""

from collections.abc import Sequence

import msgspec

from grader.findings import Finding
from grader.report.outline import Treatment
from grader.report.suggestions.suggestion import Suggestion, reason, weighed

# Fewer words say yes or no, and not why.
FULL_ANSWER = 8


def suggestion_for(topic: str, findings: Sequence[Finding]) -> Suggestion:
    taken = next((one for one in findings if one.code == "opposition-taken"), None)
    if not taken:
        return Suggestion("unknown", (reason("no-opposition"),))
    about = {one.code: one for one in findings if one.values.get("topic") == topic}
    stored = taken.values.get("answers", {}).get(topic)
    answer = msgspec.convert(stored or {}, Treatment)
    faults = [about["opposition-no-answer"]] if "opposition-no-answer" in about else []
    if answer.drafted_words > FULL_ANSWER and not answer.own_words and not faults:
        faults.append(reason("only-skeleton"))
    doubts = [about["opposition-prompt"]] if "opposition-prompt" in about else []
    if "answers" not in taken.values:
        doubts.append(reason("not-surveyed"))
    elif not stored:
        doubts.append(reason("answer-not-placed"))
    elif answer.own_words < FULL_ANSWER:
        doubts.append(reason("answer-short"))
    return weighed(faults, doubts, reason("answered"), answer.places)
