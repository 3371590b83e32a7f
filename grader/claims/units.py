"""What a column of numbers may measure: counts or shares, of the right or of the wrong."""

from collections.abc import Sequence

from grader.claims.claim import Unit
from grader.claims.lexicon import Meaning

# A share that was worked out wrongly can come to a little more than the whole.
OVERSHOOT = 1.05


def possible_units(
    values: Sequence[float], meaning: Meaning, has_percent_sign: bool, largest_count: int
) -> list[Unit]:
    """Likeliest first. Empty if the values can be no result."""
    low, high = min(values), max(values)
    are_whole = all(value == round(value) for value in values)
    scales: list[tuple[Unit, Unit, float]] = []
    may_be_counts = are_whole and not has_percent_sign and (not meaning.is_rate or high > 100)
    if may_be_counts and high <= largest_count:
        scales.append(("right", "wrong", 0))
    if high <= OVERSHOOT and not has_percent_sign and (not are_whole or meaning.is_rate):
        scales.append(("fraction", "error-fraction", 1))
    may_be_percent = has_percent_sign or meaning.is_rate or not are_whole or len(values) > 2
    if may_be_percent and high <= 100 * OVERSHOOT:
        scales.append(("percent", "error-percent", 100))
    if has_percent_sign and 0.5 < low <= high <= 1 and meaning.subject != "wrong":
        # A fraction that was printed with a percent sign after it.
        scales.insert(0, ("fraction", "error-fraction", 1))
    if low < 0:
        return []
    if meaning.subject == "wrong":
        return [wrong for _, wrong, _ in scales]
    if meaning.subject == "right":
        return [right for right, _, _ in scales]
    typical = sum(values) / len(values)
    return [
        unit
        for right, wrong, whole in scales
        for unit in ((right, wrong) if typical >= whole / 2 else (wrong, right))
    ]
