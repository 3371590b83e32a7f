"""Drafting a document again: untouched paragraphs are refreshed, and all others stay as they are.

The file's last comment holds a digest of each paragraph as it was drafted. One that still has its
digest is ours to replace. In a new text, `<!-- begin NAME -->` and `<!-- end NAME -->` give the
paragraphs between them names that hold from one draft to the next. Those lines are not written.
"""

import hashlib
import re
import textwrap
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from grader.write.draft.generated_files import write_whole
from grader.write.markdown import front_matter
from grader.write.markdown.dialect import LABEL, read_source
from grader.write.markdown.front_matter import FrontMatter

FRESH_SUFFIX = ".new"
_RECORD = re.compile(r"^<!-- drafted\b[^>]*?\n([a-z=\s]*)-->\n?", re.MULTILINE)
_RECORD_HEAD = "<!-- drafted (lets grader tell its own paragraphs from yours)"
_MARKER = re.compile(r"^<!-- (begin|end) (\S+) -->$", re.MULTILINE)
_BETWEEN = re.compile(r"(\n(?:[^\S\n]*\n)+)")
_KINDS = {"> TODO": "prompt", "|": "table", "![": "figure", "$$": "equation", "#": "heading"}
# Fields that a draft fills in unasked, so that a change by hand wins over the next draft.
_SUGGESTED = ("title", "date", "page_limit")
_LETTERS = str.maketrans("0123456789", "ghijklmnop")


@dataclass(frozen=True)
class _Paragraph:
    block: str
    key: str
    text: str


def write_refreshed(path: Path, new_text: str) -> list[str]:
    """Returns the blocks that are out of date but were changed by hand, and so were left.

    If there are any, the whole new draft is written beside the file, to copy from.
    """
    front, body = front_matter.split(new_text)
    paragraphs = _paragraphs(body)
    record = {one.key: _digest(one.text) for one in paragraphs}
    record |= {_key(field): _digest(str(getattr(front, field))) for field in _SUGGESTED}
    body = "\n\n".join(one.text for one in paragraphs)
    text = fresh = _document(front, body, record)
    old = read_source(path) if path.exists() else ""
    left: list[str] = []
    if found := _RECORD.search(old):
        drafted = dict(re.findall(r"(\w+)=(\w+)", found[1]))
        old_front, old_body = front_matter.split(old[: found.start()] + old[found.end() :])
        body, left = _merged(old_body, drafted, paragraphs)
        text = _document(_merged_front(old_front, drafted, front), body, record)
    elif old.strip():
        text, left = old, list(dict.fromkeys(one.block for one in paragraphs))
    if left:
        write_whole(path.with_name(path.name + FRESH_SUFFIX), fresh.encode())
    if text != old:
        write_whole(path.resolve(), text.encode())
    return left


def _document(front: FrontMatter, body: str, record: dict[str, str]) -> str:
    entries = textwrap.fill(" ".join(f"{key}={digest}" for key, digest in record.items()), 100)
    body = body.strip("\n")
    return f"{front}\n{body}\n\n{_RECORD_HEAD}\n{entries}\n-->\n"


def _paragraphs(body: str) -> list[_Paragraph]:
    pieces = ["end", "top", *_MARKER.split(body)]
    made = []
    seen: Counter[str] = Counter()
    for edge, block, inside in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        for text in filter(str.strip, _BETWEEN.split(inside)):
            label = re.search(f"#({LABEL})", text)
            kinds = (kind for start, kind in _KINDS.items() if text.lstrip().startswith(start))
            name = label[1] if label else f"{edge} {block} {next(kinds, 'text')}"
            seen[name] += 1
            made.append(_Paragraph(block, _key(f"{name} {seen[name]}"), text.strip("\n")))
    return made


def _merged(body: str, drafted: dict[str, str], new: list[_Paragraph]) -> tuple[str, list[str]]:
    # Paragraphs at even places and what parts them at odd, so that the rest keeps every byte.
    pieces = _BETWEEN.split(body.strip("\n"))
    unclaimed: dict[str, list[int]] = {}
    for at in range(0, len(pieces), 2):
        unclaimed.setdefault(_digest(pieces[at]), []).append(at)
    places = {key: unclaimed[old].pop(0) for key, old in drafted.items() if unclaimed.get(old)}
    for key in places.keys() - {one.key for one in new}:
        pieces[places[key]] = ""
        pieces[places[key] + 1 : places[key] + 2] = [""] * (places[key] + 1 < len(pieces))
    left, added, last = [], [""] * (len(pieces) + 1), -1
    for one in new:
        is_changed = drafted.get(one.key) != _digest(one.text)
        if one.key in places:
            last = places[one.key]
            pieces[last] = one.text if is_changed else pieces[last]
        elif one.key not in drafted:
            added[last + 1] += f"\n\n{one.text}" if last >= 0 else f"{one.text}\n\n"
        elif is_changed and not one.text.startswith("> TODO"):
            left.append(one.block)
    merged = "".join(before + piece for before, piece in zip(added, [*pieces, ""], strict=True))
    return merged, list(dict.fromkeys(left))


def _merged_front(old: FrontMatter, drafted: dict[str, str], new: FrontMatter) -> FrontMatter:
    kept = {
        field: value
        for field, value in asdict(old).items()
        if not getattr(new, field)
        or (field in _SUGGESTED and drafted.get(_key(field)) != _digest(str(value)))
    }
    return replace(new, **kept)


def _digest(text: str) -> str:
    """Blind to how an editor wraps lines and pads tables. In letters: it is nobody's result."""
    bare = re.sub(r"\n>|\s", "", re.sub("--+", "-", text))
    return hashlib.sha256(bare.encode()).hexdigest()[:10].translate(_LETTERS)


def _key(name: str) -> str:
    return _digest(name)[:6]
