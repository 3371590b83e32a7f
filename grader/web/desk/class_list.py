"""The class as the desk lists it: which groups, and in what order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from grader.course.gradebook.standing import Standing
from grader.course.names import group_key

VERDICTS = ("incorrect", "unchecked", "correct", "none")
# Offered among the verdicts, though a group of any verdict may have them.
QUESTIONS = "questions"
STATUSES = ("waiting", "returned", "missing", "open", "passed")


@dataclass(frozen=True)
class View:
    """It travels in the address, so that "next" follows the list that the teacher came from."""

    search: str = ""
    programme: str = ""
    verdict: str = ""
    moment: str = ""
    status: str = ""
    # A column, or "moment:" and a moment. A leading minus reverses it.
    sort: str = ""

    @classmethod
    def asked(cls, arguments: Mapping[str, str]) -> "View":
        return cls(**{field.name: arguments.get(field.name, "").strip() for field in fields(cls)})

    @property
    def is_filtered(self) -> bool:
        return replace(self, sort="") != View()

    def link(self, page: str, **more: Any) -> str:
        query = urlencode({key: value for key, value in (asdict(self) | more).items() if value})
        return f"{page}?{query}" if query else page

    def order_of(self, column: str) -> str:
        """As aria-sort puts it."""
        return {column: "ascending", f"-{column}": "descending"}.get(self.sort or "name", "none")

    def sorted_by(self, column: str) -> str:
        return self.link(
            "./", sort=f"-{column}" if self.order_of(column) == "ascending" else column
        )

    def listed(self, found: Sequence[Standing], also: str | None = None) -> list[Standing]:
        """`found` is in the order of the names. `also` is listed even if it no longer matches."""
        kept = [standing for standing in found if standing.name == also or self._matches(standing)]
        if (key := _sort_key(self.sort.removeprefix("-"))) is None:
            return kept[::-1] if self.sort == "-name" else kept
        return sorted(kept, key=key, reverse=self.sort.startswith("-"))

    def _matches(self, standing: Standing) -> bool:
        if self.programme and standing.group.programme != self.programme:
            return False
        checks = ("", standing.verdict or "none", QUESTIONS if standing.questions else "")
        if self.verdict not in checks:
            return False
        return self._has_status(standing) and self._is_found(standing)

    def _has_status(self, standing: Standing) -> bool:
        """A moment alone means those left to mark in it. A pass alone is one in every moment."""
        if self.status == "passed" and not self.moment:
            return standing.passed
        if not self.status and not self.moment:
            return True
        wanted = self.status or "unmarked"
        return any(
            moment.status == wanted
            or (wanted == "waiting" and moment.is_waiting)
            or (wanted == "unmarked" and (moment.is_waiting or moment.status == "open"))
            for name, moment in standing.moments.items()
            if self.moment in ("", name)
        )

    def _is_found(self, standing: Standing) -> bool:
        if not self.search:
            return True
        group = standing.group
        people = (text for member in group.members for text in (member.name, member.email))
        texts = (group.name, *people, *(brief.code for brief in standing.report.findings))
        is_in_a_text = any(self.search.casefold() in text.casefold() for text in texts)
        return is_in_a_text or group_key(self.search) == group_key(group.name)


def _sort_key(column: str) -> Callable[[Standing], Any] | None:
    def by_moment(standing: Standing) -> int:
        moment = standing.moments.get(column.removeprefix("moment:"))
        return STATUSES.index(moment.status) if moment and not moment.is_waiting else 0

    keys: dict[str, Callable[[Standing], Any]] = {
        "programme": lambda standing: (standing.group.programme.casefold(), standing.group.track),
        "verdict": lambda standing: (
            VERDICTS.index(standing.verdict or "none"),
            -standing.questions,
        ),
        "moment": by_moment,
    }
    return keys.get(column.partition(":")[0])
