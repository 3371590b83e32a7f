"""Names and headings in the one spelling that patterns are written for."""

import re
import unicodedata

GROUP_WORD = r"(?:(?:projekt|project|lab|labb)[ _-]?)?(?:grupp|group|grp|gr|team)"


def fold(text: str) -> str:
    """Plain lower-case words: antalRätt_d10 becomes "antal ratt d 10"."""
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    text = re.sub(r"\{\d+\}", " ", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", text)
    return " ".join(re.findall(r"[a-z]+|\d+|%", text.lower()))
