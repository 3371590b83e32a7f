"""How large a document may be. Layout time grows with the square of a word or a paragraph."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from grader.wording import WordedError

MOST_LETTERS_IN_A_WORD = 400
MOST_PARTS_IN_A_PARAGRAPH = 600
MOST_PARTS = 12_000
MOST_FORMULAS = 1000
_LONG_WORD = re.compile(rf"(?<![^ \n])[^ \n]{{{MOST_LETTERS_IN_A_WORD + 1}}}")


def refuse_if_too_large(name: str, tokens: Sequence[Token]) -> None:
    parts = formulas = line = 0
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        inside = _flattened(token)
        parts += sum(part.nesting >= 0 for part in inside)
        formulas += sum(part.type.startswith(("math", "equation")) for part in inside)
        shown = "".join(
            part.content or " "
            for part in inside
            if part.type in ("text", "code_inline", "fence", "code_block", "softbreak", "hardbreak")
        )
        excesses = {
            ("word", MOST_LETTERS_IN_A_WORD): _LONG_WORD.search(shown),
            ("paragraph", MOST_PARTS_IN_A_PARAGRAPH): len(inside) > MOST_PARTS_IN_A_PARAGRAPH,
            ("parts", MOST_PARTS): parts > MOST_PARTS,
            ("formulas", MOST_FORMULAS): formulas > MOST_FORMULAS,
        }
        for (what, most), is_passed in excesses.items():
            if is_passed:
                raise WordedError("document.limit", name=name, line=line, what=what, most=most)


def _flattened(token: Token) -> list[Token]:
    return [token, *(part for child in token.children or () for part in _flattened(child))]
