"""A page has no terminal, so what it may show advises no command and no option."""

import re

import pytest
from jinja2 import nodes

from grader.cli import main
from grader.wording import LANGUAGES, Wording

COMMANDS = "|".join(main.list_commands(None))
ADVICE = re.compile(rf"grader (?:{COMMANDS})\b|(?<![\w!-])--[a-z]|\b(?:sudo|pip|brew|pacman) ")
# Findings and errors, and what the self-check and its downloads are made of.
SHOWN = ("finding.", "cause.", "error.", "selfcheck.", "draft.", "skeleton.", "sheet.", "question.")
SHOWN += ("unreadable.", "not-read.", "report.", "part.")


def without_terminal(node):
    """The fixed texts of a template, less those that only `if terminal` gives."""
    is_guarded = isinstance(node, nodes.If | nodes.CondExpr) and node.test == nodes.Name(
        "terminal", "load"
    )
    if is_guarded:
        parts = [*node.elif_, *node.else_] if isinstance(node, nodes.If) else [node.expr2]
    else:
        parts = node.iter_child_nodes()
    if isinstance(node, nodes.TemplateData):
        yield node.data
    elif isinstance(node, nodes.Const):
        yield str(node.value)
    for part in filter(None, parts):
        yield from without_terminal(part)


def advice_in(wording):
    """The keys that may be shown, or are said by one that may, and advise without a terminal."""
    waiting, texts = [key for key in wording.texts if key.startswith(SHOWN)], {}
    while waiting:
        if (key := waiting.pop()) not in texts:
            texts[key] = list(without_terminal(wording.environment.parse(wording.texts[key])))
            said = [text for text in texts[key] if re.fullmatch(r"[a-z-]+\.[a-z.-]*", text)]
            waiting += [other for other in wording.texts if other.startswith(tuple(said))]
    return sorted(key for key, parts in texts.items() if ADVICE.search(" ".join(parts)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_advice_on_commands_is_only_for_a_terminal(language):
    assert advice_in(Wording(language)) == []


def test_unwrapped_advice_is_found(tmp_path):
    (tmp_path / "wording/en").mkdir(parents=True)
    (tmp_path / "wording/en/own.toml").write_text(
        """finding.a = "Name it with --data."
        finding.b = "{% if terminal %}Use --data.{% else %}Run grader check.{% endif %}"
        finding.c = "{{ say('own.' ~ kind) }}{% if terminal %} Use --trust.{% endif %}"
        own.far = "Run grader draft again."
        """
    )
    assert advice_in(Wording("en", tmp_path)) == ["finding.a", "finding.b", "own.far"]
