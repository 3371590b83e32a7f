"""Groups that number the classes in their own way. Their copy of the answers shows how."""

from collections.abc import Callable
from dataclasses import replace

from grader.claims.claim import Claim, Predictions
from grader.claims.provenance import Provenance
from grader.claims.tables.per_sample import is_key
from grader.reference.problem import Ints


def in_the_datas_numbering(claims: list[Claim], provenance: Provenance) -> list[Claim]:
    has_key = any(is_key(claim, provenance) for claim in claims)
    classes = provenance.problem.classes
    if provenance.dataset.has_named_classes and len(classes) == 2 and not has_key:
        swapped = [_renumbered(claim, lambda labels: classes.sum() - labels) for claim in claims]
        if len(claims) > 1 and any(is_key(claim, provenance) for claim in swapped):
            return swapped
        # With two classes, the worst classifier is the best one with its numbers swapped.
        return [claim for claim in claims if not _is_mostly_wrong(claim, provenance)]
    counts_from_one = not has_key and any(is_key(claim, provenance, shift=1) for claim in claims)
    if not counts_from_one and not provenance.dataset.has_marked_labels:
        return claims
    lowered = [_renumbered(claim, lambda labels: labels - 1) for claim in claims]
    return [
        replace(claim, readings=(*claim.readings, low.readings[0])) if low is not claim else claim
        for claim, low in zip(claims, lowered, strict=True)
    ]


def _renumbered(claim: Claim, change: Callable[[Ints], Ints]) -> Claim:
    reading = claim.readings[0]
    if not isinstance(reading, Predictions):
        return claim
    return replace(claim, readings=(replace(reading, labels=change(reading.labels)),))


def _is_mostly_wrong(claim: Claim, provenance: Provenance) -> bool:
    reading = claim.readings[0]
    if not isinstance(reading, Predictions) or reading.of_training:
        return False
    return bool((reading.labels != provenance.problem.test_labels[reading.samples]).mean() > 0.5)
