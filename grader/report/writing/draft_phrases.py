"""The words that the draft and the opposition's skeleton can write, read off their templates.

Numbers, formulas and references come out differently from each format, so only words are kept. A
template is known by the pairs of words that can stand next to each other in it, whichever way its
choices go. That stays small, where a list of every sentence that it can give would not.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product

from jinja2 import nodes

from grader.wording import LANGUAGES, Wording

# The wording that ends up in a report or an opposition, by the start of its keys.
_WRITTEN = (
    *("draft.text.", "draft.caption.", "draft.prompt.", "draft.title"),
    *("skeleton.prompt.", "skeleton.places", "topic.", "question."),
)
# A sentence may have one word of its own, such as a name, for this many of the template's.
WORDS_FOR_A_STRAY = 5
_STOP = "."
_MARKUP = re.compile(r"\\[a-z]+|@\w+:[\w-]*|\b(?:ldots|quad)\b|(?<=[^\W\d])[-‐](?=[^\W\d])")
# Shorter words, and those with a capital or an index in them, may be symbols.
_WORD = r"(?<![\w.^])[A-ZÅÄÖa-zåäöé][a-zåäöé]{2,}(?![\w^]|\.\w)"
_WORD_OR_STOP = re.compile(rf"{_WORD}|[.?!](?!\S)")

Pair = tuple[str, str]


@dataclass(frozen=True)
class Ends:
    """The words that a part of a template can begin and end with."""

    first: frozenset[str] = frozenset()
    last: frozenset[str] = frozenset()
    may_be_empty: bool = True


def words_of(text: str) -> list[str]:
    return [word.lower() for word in re.findall(_WORD, _MARKUP.sub("", text))]


def drafted_words(sentence: str) -> int:
    """How many of a sentence's words one template gives, or 0 unless that is nearly all of them."""
    words = words_of(sentence)
    if len(words) < 2:
        return 0
    templates = _templates_by_pair()
    given: dict[str, set[int]] = defaultdict(set)
    joined: Counter[str] = Counter()
    for at, pair in enumerate(pairwise([_STOP, *words, _STOP])):
        for key in templates.get(pair, ()):
            given[key] |= {at - 1, at} - {-1, len(words)}
            joined[key] += 1
    # A stray word breaks two pairs. With more broken, the words are in an order of their own.
    # A PDF may part a sentence at a formula, which leaves fewer words to make up for one.
    is_the_rest = sentence[:1].islower() and len(words) > 3
    strays = max(len(words) // (WORDS_FOR_A_STRAY + 1), int(is_the_rest))
    fitting = (
        len(places)
        for key, places in given.items()
        if len(places) >= len(words) - strays and joined[key] >= len(words) - 2 * strays
    )
    return max(fitting, default=0)


@cache
def _templates_by_pair() -> dict[Pair, list[str]]:
    found = defaultdict(list)
    for wording in map(Wording, LANGUAGES):
        trees: dict[str, nodes.Template] = {}
        for key in (key for key in wording.texts if key.startswith(_WRITTEN)):
            for pair in PairReader(wording, trees).pairs_of(key):
                found[pair].append(f"{wording.language} {key}")
    return found


class PairReader:
    """Walks one template, and those that it calls. `trees` keeps what has been parsed."""

    def __init__(self, wording: Wording, trees: dict[str, nodes.Template]) -> None:
        self.wording, self.trees = wording, trees
        self.pairs: set[Pair] = set()

    def pairs_of(self, key: str) -> set[Pair]:
        stop = self._text(_STOP)
        self._in_turn([stop, self._template(key), stop])
        return self.pairs

    def _template(self, key: str) -> Ends:
        text = str(self.wording.texts[key])
        if "{" not in text:
            return self._text(text)
        if key not in self.trees:
            self.trees[key] = self.wording.environment.parse(text)
        return self._body(self.trees[key].body)

    def _body(self, parts: Iterable[nodes.Node]) -> Ends:
        return self._in_turn(map(self._statement, parts))

    def _statement(self, node: nodes.Node) -> Ends:
        match node:
            case nodes.Output():
                return self._in_turn(map(self._value, node.nodes))
            case nodes.If():
                bodies = [node.body, *(branch.body for branch in node.elif_), node.else_]
                return _either(map(self._body, bodies))
            case nodes.For():
                turn = _either([self._body(node.body), Ends()])
                return self._in_turn([turn, turn])
        return Ends()

    def _value(self, node: nodes.Node | None) -> Ends:
        match node:
            case nodes.TemplateData(data=text) | nodes.Const(value=str(text)):
                return self._text(text)
            case nodes.CondExpr():
                return _either(map(self._value, (node.expr1, node.expr2)))
            case nodes.Concat():
                return self._in_turn(map(self._value, node.nodes))
            case nodes.Dict():
                return _either(self._value(item.value) for item in node.items)
            case nodes.Call(node=nodes.Name(name="say" | "words" as caller), args=[key, *_]):
                return _either(map(self._template, self._keys(caller, key)))
            case nodes.Call(node=nodes.Getattr(node=nodes.Const(value=str(text)), attr="split")):
                return _either(map(self._text, text.split()))
            case nodes.Filter() | nodes.Getitem() | nodes.Getattr() | nodes.Call():
                return _either([self._value(node.node), Ends()])
        return Ends()

    def _keys(self, caller: str, key: nodes.Expr) -> list[str]:
        """`say("method." ~ name)` may be any key that begins so."""
        home, texts = "draft." * (caller == "words"), self.wording.texts
        match key:
            case nodes.Const(value=str(name)) if home + name in texts:
                return [home + name]
            case nodes.Concat(nodes=[nodes.Const(value=str(start)), _]):
                return [one for one in texts if one.startswith(home + start)]
        return []

    def _text(self, text: str) -> Ends:
        found = _WORD_OR_STOP.findall(_MARKUP.sub("", text))
        words = [word.lower() if word.isalpha() else _STOP for word in found]
        self.pairs.update(pairwise(words))
        return Ends(frozenset(words[:1]), frozenset(words[-1:]), not words)

    def _in_turn(self, parts: Iterable[Ends]) -> Ends:
        whole = Ends()
        for part in parts:
            self.pairs.update(product(whole.last, part.first))
            whole = Ends(
                whole.first | part.first if whole.may_be_empty else whole.first,
                whole.last | part.last if part.may_be_empty else part.last,
                whole.may_be_empty and part.may_be_empty,
            )
        return whole


def _either(choices: Iterable[Ends]) -> Ends:
    parts = list(choices) or [Ends()]
    return Ends(
        frozenset(word for part in parts for word in part.first),
        frozenset(word for part in parts for word in part.last),
        any(part.may_be_empty for part in parts),
    )
