"""The written opposition as a skeleton. All that it points to is in prompts, which are replaced."""

from collections.abc import Sequence
from pathlib import Path

from grader.course.opposition.comparison import Comparison
from grader.course.opposition.sheet import title_of
from grader.course.opposition.talking_points import TalkingPoint
from grader.report import outline
from grader.report.opposition_answers import TOPICS
from grader.wording import Wording
from grader.write.draft.blocks import write_refreshed
from grader.write.draft.drafting import Authors
from grader.write.markdown.dialect import escape
from grader.write.markdown.front_matter import FrontMatter

MARKDOWN = "opposition.md"
SHEET = "comparison.pdf"
# In place of the PDF, where Pango is missing.
SHEET_PAGE = "comparison.html"
CHART = "comparison.png"
POINTERS_PER_TOPIC = 3
# The parts of a report to read again for each question.
_PLACES = {"mathematics": ("vectorisation", "decision"), "algorithm": ("methods", "dim")}


def write_skeleton(
    path: Path,
    comparison: Comparison,
    asked: Sequence[TalkingPoint],
    wording: Wording,
    authors: Authors,
    page_limit: int,
) -> list[str]:
    """What the students have already written there is kept. See `write_refreshed`."""
    theirs = comparison.theirs
    front = FrontMatter(
        kind="opposition",
        language=wording.language,
        page_limit=page_limit,
        title=wording.say("skeleton.title", they=theirs.name and title_of(theirs, False, wording)),
        group=authors.group,
        opposes=theirs.name,
        members=authors.members,
        programme=authors.programme,
        date=authors.date,
    )
    items = outline.items(theirs.assessment.findings)
    methods = [s.method for s in comparison.series if s.method and not s.is_ours]
    missing = [wording.say(f"report.item.{item['item']}") for item in items if not item["found"]]

    def prompt(topic: str) -> str:
        places = [item for item in items if item["page"] and item["item"] in _PLACES.get(topic, ())]
        parts = [
            wording.say(f"skeleton.prompt.{topic}", methods=methods, items=items, missing=missing),
            wording.say("skeleton.places", places=places),
        ]
        pointers = [q.text for q in asked if q.topic == topic and not q.is_listed]
        return escape(" ".join([*parts, *pointers[:POINTERS_PER_TOPIC]]))

    body = wording.render("opposition/opposition.md", topics=TOPICS, prompt=prompt)
    return write_refreshed(path, f"{front}\n{body}")
