"""What a printed figure says about a count. It may have been rounded, or cut off."""

import math

from grader.claims.claim import Accuracy, Unit

# Single precision, and the arithmetic behind a percentage.
SLACK = 3e-7
SIZES = ("tested", "trained")
COUNTS = ("right", "wrong", *SIZES)


def is_count(figure: Accuracy) -> bool:
    return figure.unit in COUNTS


def counts_errors(unit: Unit) -> bool:
    return unit in ("wrong", "error-fraction", "error-percent")


def _whole(unit: Unit, size: int) -> int:
    """What all `size` samples come to in this unit."""
    return size if unit in COUNTS else 100 if unit.endswith("percent") else 1


def share_of(figure: Accuracy, size: int) -> float:
    """The share correct, taken at face value."""
    share = figure.value / max(_whole(figure.unit, size), 1)
    return 1 - share if counts_errors(figure.unit) else share


def share_range(figure: Accuracy, size: int) -> tuple[float, float]:
    """The lowest and highest share correct that could have been printed like this."""
    whole = max(_whole(figure.unit, size), 1)
    # Nobody rounds a fraction to a whole number: 1 is all of them.
    step = 0 if is_count(figure) or figure.step >= whole else figure.step / whole
    value = figure.value / whole
    low, high = value - step / 2 - SLACK, value + max(step - 1e-12, step / 2 + SLACK)
    low, high = low - figure.leeway[0] / whole, high + figure.leeway[1] / whole
    return (1 - high, 1 - low) if counts_errors(figure.unit) else (low, high)


def count_range(figure: Accuracy, size: int) -> range:
    """The numbers right, out of `size`, that give this figure. Empty if none does."""
    low, high = share_range(figure, size)
    return range(max(math.ceil(low * size), 0), min(math.floor(high * size), size) + 1)


def in_unit(right: int, size: int, unit: Unit) -> float:
    """`right` of `size`, as it would be printed in this unit."""
    count = size - right if counts_errors(unit) else right
    return count * _whole(unit, size) / max(size, 1)


def is_sharp(figure: Accuracy, size: int) -> bool:
    """Whether it has so many digits that most values are no count at all."""
    low, high = share_range(figure, size)
    return not is_count(figure) and (high - low) * size < 0.5


def is_coarse(figure: Accuracy) -> bool:
    """Whether it is rounded to more than a whole percent, like 0.9."""
    low, high = share_range(figure, 1)
    return high - low > 0.02


def is_round(figure: Accuracy) -> bool:
    """Whether it is a share that a round number of samples gives, such as 40 or 1000."""
    share = share_of(figure, 1)
    return not is_count(figure) and any(
        abs(share * n - round(share * n)) < 1e-6 for n in (400, 1000)
    )


def decimals_of(step: float) -> int:
    """The number of decimals that a figure with this step was printed with."""
    return len(f"{step:.12f}".rstrip("0").partition(".")[2]) if step else 12
