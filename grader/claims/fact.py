"""What a report's text states about the data or the method, beside its results."""

from dataclasses import dataclass
from typing import Literal

from grader.findings import Source
from grader.read.table import Spot

# The sizes of the two sets and of both together, of an image and of its vector, the number of
# classes, and a decision rule in which the largest residual or distance wins.
Matter = Literal["training", "test", "samples", "image", "vector", "classes", "rule"]


@dataclass(frozen=True, eq=False)
class Fact:
    """`value` is two numbers for an image, none for the rule, and otherwise one."""

    matter: Matter
    value: tuple[int, ...]
    source: Source
    spot: Spot
    sentence: str
    # Nothing around it suggests that it is about a part of the data or about something else.
    is_plain: bool = True
