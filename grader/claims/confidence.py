"""How sure it is that some figures are meant as a result."""

from grader.claims.claim import Accuracies, Confidence
from grader.claims.lexicon import Meaning
from grader.claims.precision import count_range, is_count, is_round, is_sharp, share_of
from grader.claims.provenance import Provenance


def is_plausible(reading: Accuracies, provenance: Provenance) -> bool:
    """A working classifier gets most right, and no more than all."""
    shares = [share_of(figure, provenance.size(figure.label)) for figure in reading.figures]
    return max(shares) <= 1 and sum(shares) > len(shares) / 2


def confidence_in(reading: Accuracies, meaning: Meaning, provenance: Provenance) -> Confidence:
    figures = reading.figures
    are_counts, plausible = is_count(figures[0]), is_plausible(reading, provenance)
    is_stray_counter = (
        are_counts and len(figures) == 1 and not plausible and not provenance.is_curated
    )
    if provenance.interrupted or is_stray_counter:
        return Confidence.POSSIBLE
    in_classes = sum(figure.value for figure in figures if figure.label is not None)
    if (
        are_counts
        and in_classes == len(provenance.key)
        and meaning.subject not in ("right", "wrong")
    ):
        # How many were taken for each class, which looks much like how many were right.
        return Confidence.POSSIBLE
    # An "error" with decimals is as often a residual.
    names_mistakes = meaning.subject == "wrong" and (meaning.is_rate or are_counts)
    if (meaning.subject == "right" or names_mistakes) and not meaning.is_derived:
        # A script counts many things, but a count that it prints for each class is the result.
        is_printed_table = provenance.source.origin == "printed" and len(figures) > 1
        may_be_left_over = are_counts and not provenance.is_curated and not is_printed_table
        return Confidence.LIKELY if may_be_left_over else Confidence.STATED
    is_some_share = meaning.subject == "rate" and not meaning.is_derived
    if is_some_share and plausible and provenance.is_curated:
        return Confidence.STATED
    is_likely = plausible and (is_some_share or _fits_the_test_set(reading, provenance))
    return Confidence.LIKELY if is_likely else Confidence.POSSIBLE


def _fits_the_test_set(reading: Accuracies, provenance: Provenance) -> bool:
    """Whether the values themselves show that they were counted over these classes."""
    sized = [(figure, provenance.size(figure.label)) for figure in reading.figures]
    first = reading.figures[0]
    counts_each_class = first.unit == "right" and len(sized) >= len(provenance.problem.classes) > 2
    has_exact_share = any(is_sharp(f, 20 * size) and not is_round(f) for f, size in sized)
    return (counts_each_class or has_exact_share) and all(count_range(*pair) for pair in sized)
