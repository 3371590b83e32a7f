"""The report's six points. A fault needs proof, and so does "met". All between is a doubt."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from grader.findings import Finding
from grader.report.outline import (
    Excerpt,
    Outline,
    Treatment,
    report_file,
    stands_in,
    stored_outline,
)
from grader.report.suggestions.suggestion import Suggestion, reason, weighed

# In words of three letters or more: about one sentence, and about two.
A_SENTENCE, AN_EXPLANATION = 6, 15
# Items are found by their wording, so a few may just have been missed.
MANY_MISSING = 4
_POINT_OF_FACT = {
    **dict.fromkeys(("training", "test", "samples", "image", "classes"), "data"),
    **dict.fromkeys(("vector", "rule"), "method"),
    "confusion": "results",
}
_POINT_OF_SECTION = {
    **{name: name for name in ("data", "method", "reproducibility", "results", "conclusions")},
    "introduction": "data",
    "discussion": "conclusions",
}
_DOUBTED_NUMBERS = (
    "unexplained-number", "report-numbers", "possible-causes", "report-differs-from-code",
    "other-method", "other-measure", "data-assumed", "chart-unexplained",
)  # fmt: skip


@dataclass(frozen=True)
class Dossier:
    """What is stored about a report."""

    findings: Sequence[Finding]
    outline: Outline

    def coded(self, *codes: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.code in codes]

    def faults_of(self, point: str) -> list[Finding]:
        """The wrong facts and the empty sections that belong to a point."""
        return [one for one in self.findings if self._point_of(one) == point]

    def _point_of(self, finding: Finding) -> str | None:
        values = finding.values
        if finding.code == "section-empty":
            return _POINT_OF_SECTION.get(values["subject"])
        if finding.code != "wrong-fact":
            return None
        is_own = values["fact"] == "confusion" and values["label"] == self.outline.own_class
        return "own-class" if is_own else _POINT_OF_FACT[values["fact"]]

    def missing(self, *items: str) -> list[dict[str, Any]]:
        lacking = (finding.values for finding in self.coded("report-item-missing"))
        return [values for values in lacking if values["item"] in items]

    def quoted(self, *items: str) -> list[Excerpt]:
        found = (one for one in self.coded("report-item-found") if one.values["item"] in items)
        return _places_of(found)

    def prompts_in(self, *sections: str) -> list[Finding]:
        return [reason("prompt-left")] * bool(set(sections) & set(self.outline.prompted))

    @property
    def in_report(self) -> list[Finding]:
        file = report_file(self.findings)
        return [finding for finding in self.findings if stands_in(finding, file)]

    @property
    def wrong_numbers(self) -> list[Finding]:
        return [f for f in self.in_report if f.severity == "error" and f.code != "report-too-long"]

    @property
    def summary(self) -> dict[str, Any]:
        return next((one.values for one in self.coded("report-summary")), {})

    @property
    def lacks_examples(self) -> bool:
        return self.outline.data_has_images and not self.outline.may_have_figures


def suggestion_for(check: str, findings: Sequence[Finding]) -> Suggestion:
    point, outline = CHECKS[check], stored_outline(findings)
    if outline:
        return point(Dossier(findings, outline))
    return Suggestion(
        "unknown", (reason("not-surveyed" if report_file(findings) else "no-report"),)
    )


def _data(report: Dossier) -> Suggestion:
    outline, faults = report.outline, report.faults_of("data")
    faults += [reason("no-figures")] * report.lacks_examples
    doubts = _unwritten(outline.problem, A_SENTENCE, "problem") + report.prompts_in("introduction")
    if len(report.missing("data", "sizes")) > 1:
        doubts.append(reason("not-found", items=["data", "sizes"]))
    if not report.coded("examples-shown", "own-class-shown"):
        doubts.append(reason("examples-unseen"))
    places = (*outline.problem.places[:1], *report.quoted("data", "sizes"), *outline.data_figures)
    return weighed(faults, doubts, reason("data-given"), (*_places_of(faults), *places))


def _method(report: Dossier) -> Suggestion:
    outline, faults = report.outline, report.faults_of("method")
    if not (
        outline.named or outline.method.places or outline.formulas or report.quoted("decision")
    ):
        faults.append(reason("no-method"))
    doubts = _unwritten(outline.method, AN_EXPLANATION, "method") or report.prompts_in("method")
    used = outline.required or report.summary.get("methods") or outline.named
    if undescribed := [method for method in used if method not in outline.described]:
        doubts.append(reason("steps-unseen", methods=undescribed))
    if missing := report.missing("decision", "methods"):
        doubts.append(reason("not-found", items=[values["item"] for values in missing]))
    pictured = [one for one in outline.formulas if one.kind == "picture"]
    if not outline.formulas:
        doubts.append(reason("no-formulas"))
    elif pictured and not outline.method.drafted_words:
        pages = sorted({one.page for one in pictured if one.page})
        doubts.append(reason("formulas-pictured", pages=pages))
    places = (*report.quoted("decision"), *outline.method.places[:2])
    return weighed(
        faults, doubts, reason("method-given"), (*_places_of(faults), *outline.formulas, *places)
    )


def _reproducibility(report: Dossier) -> Suggestion:
    items = ("data", "sizes", "vectorisation", "methods", "dim", "decision")
    faults, missing = report.faults_of("reproducibility"), report.missing(*items)
    absent = [values["item"] for values in missing if not values.get("is_misstated")]
    possible = set(report.outline.possible_dims)
    # The sizes are found by their values, and so are not missed.
    if len(absent) + ("sizes" in absent) >= MANY_MISSING:
        faults.append(reason("not-found", items=absent))
    elif "dim" in absent and (dims := report.missing("dim")[0]["dims"]):
        faults += [] if possible & {0, *dims} else [reason("not-found", items=["dim"])]
    doubts = [reason("not-found", items=absent)] if absent else []
    if misstated := [values["item"] for values in missing if values["item"] not in absent]:
        doubts.append(reason("misstated", items=misstated))
    doubts += report.coded("report-no-references")
    places = (*_places_of(faults), *report.quoted(*items))
    return weighed(faults, doubts, reason("repeatable"), places)


def _results(report: Dossier) -> Suggestion:
    outline, faults = report.outline, report.faults_of("results")
    places = (*_places_of(faults), *outline.result_places, *report.quoted("per-class"))
    faults += [reason("numbers-wrong")] * bool(report.wrong_numbers)
    charts = report.coded("chart-fits")
    given = report.summary.get("methods", [])
    covered = {*report.summary.get("by_class", []), *(one.values.get("method") for one in charts)}
    wanted = outline.required or given
    lacking = [method for method in wanted if method not in covered]
    # A chart that does not say whose it is can stand for one method.
    lacking = [] if None in covered and len(lacking) <= len(charts) else lacking
    doubts: list[Finding] = []
    if lacking or not covered:
        is_absent = not _may_be_unread(lacking, report)
        (faults if is_absent else doubts).append(reason("no-class-results", methods=lacking))
    if any(one.code in _DOUBTED_NUMBERS for one in report.in_report):
        doubts.append(reason("numbers-doubted"))
    return weighed(faults, doubts + report.prompts_in("results"), reason("results-given"), places)


def _may_be_unread(methods: Sequence[str], report: Dossier) -> bool:
    """Whether their results may stand in a picture, or in a table that was not understood."""
    outline = report.outline
    known = {*outline.named, *report.summary.get("methods", [])}
    is_left_out = known and not known.issuperset(methods)
    has_table = outline.has_long_table or report.quoted("per-class")
    return outline.may_have_figures or bool(has_table and not is_left_out)


def _own_class(report: Dossier) -> Suggestion:
    outline, faults = report.outline, report.faults_of("own-class") + report.coded("own-class")
    if report.lacks_examples and not report.coded("own-class"):
        faults.append(reason("no-figures"))
    is_unwritten = outline.outcome.drafted_words and not outline.outcome.own_words
    is_undiscussed = any(
        one.values["subject"] == "discussion" for one in report.coded("section-empty")
    )
    if (
        outline.data_has_images
        and not outline.mistakes.own_words
        and (is_unwritten or is_undiscussed)
    ):
        faults.append(reason("mistakes-unexplained"))
    doubts = report.coded("example-mislabelled")
    if not report.coded("own-class-shown"):
        doubts += report.coded("own-class-unknown") or [
            reason("class-unseen", label=outline.own_class)
        ]
    if not outline.explanation.own_words:
        doubts.append(reason("explanation-unseen"))
    told = outline.explanation.places or outline.mistakes.places
    places = (*_places_of(faults), *outline.class_figures, *told)
    return weighed(faults, doubts, reason("class-studied", label=outline.own_class), places)


def _conclusions(report: Dossier) -> Suggestion:
    outline, faults = report.outline, report.faults_of("conclusions")
    unheaded = {
        name for one in report.coded("report-sections-missing") for name in one.values["sections"]
    }
    if {"discussion", "conclusions"} <= unheaded and outline.outcome.own_words < A_SENTENCE:
        faults.append(reason("no-conclusions"))
    elif (
        outline.outcome.drafted_words and 0 < outline.outcome.own_words < A_SENTENCE and not faults
    ):
        # A word or two have been put in the place of the draft's prompts.
        faults.append(reason("hardly-concluded"))
    doubts = _unwritten(outline.conclusions, AN_EXPLANATION, "conclusions")
    if not doubts and ("conclusions" in unheaded or not outline.grounds.own_words):
        doubts.append(reason("grounds-unseen" if outline.grounds.own_words == 0 else "no-heading"))
    if report.wrong_numbers or not (report.summary.get("checked") or report.coded("chart-fits")):
        doubts.append(reason("results-unsure"))
    doubts += report.prompts_in("discussion", "conclusions")
    places = (*_places_of(faults), *outline.conclusions.places[:2], *outline.grounds.places[:2])
    return weighed(faults, doubts, reason("concluded"), places)


def _unwritten(treatment: Treatment, fewest: int, subject: str) -> list[Finding]:
    """A doubt, unless the group has written that much of its own on the subject."""
    if treatment.own_words >= fewest:
        return []
    return [reason("drafted" if treatment.drafted_words else "little-written", subject=subject)]


def _places_of(findings: Iterable[Finding]) -> list[Excerpt]:
    """For those that quote a sentence or a heading."""
    return [
        Excerpt(
            one.source.page,
            quote,
            "quote" in one.values and one.values.get("is_drafted", False),
            "text" if "quote" in one.values else "heading",
            one.source.line,
        )
        for one in findings
        if one.source and (quote := one.values.get("quote") or one.values.get("heading"))
    ]


CHECKS: dict[str, Callable[[Dossier], Suggestion]] = {
    "data": _data,
    "method": _method,
    "reproducibility": _reproducibility,
    "results": _results,
    "own-class": _own_class,
    "conclusions": _conclusions,
}
