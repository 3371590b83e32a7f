"""What some numbers may measure, and how plainly they are meant as a result."""

import math
from collections.abc import Sequence
from itertools import pairwise

from grader.claims.claim import Accuracies, Confidence, Unit
from grader.claims.meaning import Meaning
from grader.claims.precision import count_range, is_count, is_round, is_sharp, share_of
from grader.claims.provenance import Provenance

# A share that was worked out wrongly can come to a little more than the whole.
OVERSHOOT = 1.05
# No count of right or wrong answers rises with d for longer than this.
MOST_RISING = 20


def possible_units(
    values: Sequence[float], meaning: Meaning, has_percent_sign: bool, provenance: Provenance
) -> list[Unit]:
    """Likeliest first. Words only set the order, unless there is one value alone to go by."""
    # The middle values decide, so that a slip of the finger in one cell does not.
    middle = sorted(values)[len(values) // 8 : len(values) - len(values) // 8]
    low, high = middle[0], middle[-1]
    are_whole = all(value.is_integer() for value in middle)
    may_be_counts = are_whole and not has_percent_sign
    scales: list[tuple[Unit, Unit, float]] = []
    # A fraction may have been printed with a percent sign after it.
    if high <= OVERSHOOT and (
        0.5 < low < 1 if has_percent_sign else not are_whole or meaning.is_rate
    ):
        scales.append(("fraction", "error-fraction", 1))
    if high <= _highest_percent(are_whole, meaning.is_rate or has_percent_sign, provenance):
        scales.append(("percent", "error-percent", 100))
    # Where labels were divided by labels, the share of one class can be far more than the whole.
    if len(values) == 1 and OVERSHOOT < high < 2 and not has_percent_sign:
        scales.append(("fraction", "error-fraction", 1))
    if may_be_counts and high <= max(len(provenance.key), len(provenance.problem.train_labels)):
        scales.insert(len(scales) * meaning.is_rate, ("right", "wrong", provenance.size(None) / 30))
    units: list[Unit] = []
    for right, wrong, whole in scales if low >= 0 else ():
        is_high = sum(middle) / len(middle) >= whole / 2
        is_right = {"right": True, "wrong": False}.get(meaning.measure or "", is_high)
        is_settled = len(values) == 1 and meaning.measure in ("right", "wrong")
        units += [right, wrong][:: 1 if is_right else -1][: 2 - is_settled]
    return units


def _highest_percent(are_whole: bool, is_rate: bool, provenance: Provenance) -> float:
    """On a small problem, a count over the size of the training set is far more than the whole."""
    return math.inf if provenance.is_small and is_rate and not are_whole else 100 * OVERSHOOT


def is_plausible(reading: Accuracies, provenance: Provenance) -> bool:
    """A working classifier gets most right, and no more than all."""
    shares = sorted(share_of(one, provenance.size(one.label)) for one in reading.figures)
    may_overshoot = provenance.is_small and not is_count(reading.figures[0])
    return (may_overshoot or shares[-1 - len(shares) // 8] <= 1) and sum(shares) > len(shares) / 2


def confidence_in(reading: Accuracies, meaning: Meaning, provenance: Provenance) -> Confidence:
    if (
        provenance.interrupted
        or meaning.subject == "position"
        or _is_something_else(reading, meaning, provenance)
    ):
        return Confidence.POSSIBLE
    plausible, are_counts = is_plausible(reading, provenance), is_count(reading.figures[0])
    is_shown = provenance.is_curated or provenance.source.origin != "workspace"
    if meaning.measure and are_counts and not is_shown:
        # A script counts many things, and leaves its counters behind.
        return Confidence.LIKELY if plausible else Confidence.POSSIBLE
    if meaning.measure or (plausible and meaning.is_rate):
        return Confidence.LIKELY if reading.is_guess else Confidence.STATED
    if plausible and provenance.is_curated and meaning.method:
        return Confidence.STATED
    is_likely = plausible and (provenance.is_report or _fits_the_test_set(reading, provenance))
    return Confidence.LIKELY if is_likely else Confidence.POSSIBLE


def _is_something_else(reading: Accuracies, meaning: Meaning, provenance: Provenance) -> bool:
    first, problem = reading.figures[0], provenance.problem
    # An "error" with decimals is as often a residual.
    if meaning.measure == "wrong" and not (meaning.is_rate or is_count(first)):
        return meaning.is_other or not provenance.is_report
    if len(reading.figures) == 1 and is_count(first):
        is_flag_or_label = first.value <= problem.classes[-1] + 1 and first.label is None
        if is_flag_or_label or first.value in (len(provenance.key), len(problem.train_labels)):
            return True
    # How many were taken for each class looks much like how many were right.
    in_classes = sum(figure.value for figure in reading.figures if figure.label is not None)
    are_given_labels = (
        is_count(first) and in_classes == len(provenance.key) and not reading.is_sweep
    )
    return (
        are_given_labels
        or _are_sample_numbers(reading)
        or (meaning.is_other and not meaning.measure)
    )


def _are_sample_numbers(reading: Accuracies) -> bool:
    """Such as those of the samples that went wrong."""
    figures = reading.figures
    is_long = reading.is_guess and len(figures) - 1 > MOST_RISING and is_count(figures[0])
    return is_long and all(one.value < later.value for one, later in pairwise(figures))


def _fits_the_test_set(reading: Accuracies, provenance: Provenance) -> bool:
    """Whether the values themselves show that they were counted over these classes."""
    sized = [(figure, provenance.size(figure.label)) for figure in reading.figures]
    is_by_class = not reading.is_sweep and len(sized) >= len(provenance.problem.classes) > 2
    counts_each_class = is_by_class and reading.figures[0].unit == "right"
    has_exact_share = any(is_sharp(f, 20 * size) and not is_round(f) for f, size in sized)
    return (counts_each_class or has_exact_share) and all(count_range(*pair) for pair in sized)


def shares_of_a_method(
    readings: list[Accuracies], meaning: Meaning, provenance: Provenance
) -> list[Accuracies]:
    """However low they are, shares under a method's name that fit each class are its result."""

    def fits(reading: Accuracies) -> bool:
        sized = [(f, provenance.size(f.label)) for f in reading.figures if f.label is not None]
        is_whole = len(sized) == len(provenance.problem.classes) > 2 and not reading.is_sweep
        is_exact = any(is_sharp(figure, size) and not is_round(figure) for figure, size in sized)
        return is_whole and is_exact and all(count_range(*pair) for pair in sized)

    is_named = meaning.method and not (meaning.is_other or provenance.interrupted)
    return list(filter(fits, readings)) if is_named else []
