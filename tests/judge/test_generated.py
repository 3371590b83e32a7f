"""No right hand-in is called wrong, no wrong one right, and no wrong cause is named."""

from collections import Counter

import numpy as np
import pytest

from grader.reference import METHODS
from tests.judge.generated import Work, save, some_table, some_work
from tests.support import assess


def could_be_right(answers, seed, evidence):
    """Whether some run of the reference shows just the same in this shape."""
    runs = [("subspace", dim) for dim in range(1, 41)] + [(method, 1) for method in METHODS[1:]]
    for method, dim in runs:
        work = Work(method, dim, answers.predictions(method, dim), None)
        if np.array_equal(
            some_table(work, answers.problem, np.random.default_rng(seed))[2], evidence
        ):
            return True
    return False


def gives_the_same(answers, name, seed, evidence):
    """Whether a named cause truly shows the same, so that naming it is no fault."""
    for method in METHODS:
        for cause in answers.causes(method):
            if cause.name == name and not cause.scores_training:
                for run in answers.outcome(method, 1, cause).decisions.predicted.astype(int):
                    table = some_table(
                        Work(method, 1, run, name), answers.problem, np.random.default_rng(seed)
                    )
                    if np.array_equal(table[2], evidence):
                        return True
    return False


def judge_some(answers, seeds, folder):
    tally, faults = Counter(), []
    for seed in seeds:
        work = some_work(answers, np.random.default_rng([seed, 1]))
        random = np.random.default_rng(seed)
        shape, table, evidence = some_table(work, answers.problem, random)
        (folder / str(seed)).mkdir()
        save(table, folder / str(seed), random)
        assessment = assess(folder / str(seed), answers)
        named = {result.cause for result in assessment.results} - {None}
        is_perfect = (work.predicted == answers.problem.test_labels).all()
        if work.cause is None:
            is_fine = assessment.verdict == "correct"
        elif assessment.verdict == "correct":
            is_fine = could_be_right(answers, seed, evidence)
        else:
            is_fine = not (work.is_variation and assessment.verdict == "incorrect") and all(
                name == work.cause
                or (is_perfect and name == "answers-copied")
                or gives_the_same(answers, name, seed, evidence)
                for name in named
            )
            tally["wrong"] += not work.is_variation
            tally["caught"] += assessment.verdict == "incorrect"
            tally["known"] += work.cause != "outside"
            tally["named"] += work.cause in named
        if not is_fine:
            faults.append(
                (seed, shape, work.method, work.dim, work.cause, assessment.verdict, named)
            )
    return tally, faults


@pytest.mark.parametrize(("data", "first"), [("digits", 0), ("usps", 1000), ("usps", 1250)])
def test_generated_hand_ins(data, first, request, tmp_path):
    tally, faults = judge_some(request.getfixturevalue(data), range(first, first + 250), tmp_path)
    assert faults == []
    assert tally["caught"] >= 0.9 * tally["wrong"]
    assert tally["named"] >= 0.8 * tally["known"]
