"""HTML to PDF, with the same fonts on every machine and nothing fetched."""

import contextlib
import ctypes.util
import gc
import io
import logging.handlers
import re
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from multiprocessing.util import Finalize
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.wording import WordedError

# (family, weight, style): a file that matplotlib ships.
FONTS = {
    ("Grader Serif", "normal", "normal"): "STIXGeneral.ttf",
    ("Grader Serif", "bold", "normal"): "STIXGeneralBol.ttf",
    ("Grader Serif", "normal", "italic"): "STIXGeneralItalic.ttf",
    ("Grader Serif", "bold", "italic"): "STIXGeneralBolIta.ttf",
    ("Grader Mono", "normal", "normal"): "DejaVuSansMono.ttf",
}

# Pango's font map is shared, and is not safe for threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Pdf:
    """`layout` is WeasyPrint's pages, for those who need to know where things ended up."""

    data: bytes
    layout: tuple[Any, ...]
    # The characters that no font has, which are left blank.
    missing: str = ""

    @property
    def pages(self) -> int:
        return len(self.layout)


def typeset(html: str, most_pages: int | None = None) -> Pdf:
    """Only data: URIs are loaded, so a document can reach neither the network nor a file.

    Past `most_pages` it is only laid out, and `data` is empty.
    """
    with _ONE_AT_A_TIME, collector_paused(), _warnings() as logged:
        weasyprint = load_weasyprint()
        page = weasyprint.HTML(string=html, url_fetcher=_fetcher("data"))
        document = page.render(font_config=_fonts())
        is_wanted = most_pages is None or len(document.pages) <= most_pages
        data = document.write_pdf() if is_wanted else b""
        codes = re.findall(r"notdef.*\(U\+(\w+)\)", "\n".join(one.getMessage() for one in logged))
    missing = "".join(chr(int(code, 16)) for code in dict.fromkeys(codes))
    return Pdf(data, tuple(document.pages), missing)


@contextlib.contextmanager
def _warnings() -> Iterator[list[logging.LogRecord]]:
    """What WeasyPrint logs, kept out of the terminal."""
    logger, handler = logging.getLogger("weasyprint"), logging.handlers.BufferingHandler(10**6)
    logger.propagate = False
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """A layout makes many objects and frees few, so looking for garbage only takes time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@cache
def has_pango() -> bool:
    try:
        load_weasyprint()
    except WordedError:
        return False
    return True


def font_file(name: str) -> Path:
    """Found without importing matplotlib, which takes longer than a whole page."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / name


@cache
def load_weasyprint() -> ModuleType:
    try:
        # It prints its own advice to standard output, where --json allows none.
        with contextlib.redirect_stdout(io.StringIO()), _no_library_search():
            import weasyprint
    except (OSError, ImportError) as error:
        raise WordedError("no-pango", system=sys.platform) from error
    module: ModuleType = weasyprint
    return module


@contextlib.contextmanager
def _no_library_search() -> Iterator[None]:
    """WeasyPrint tries Windows' names first, and on Linux each miss runs ldconfig, gcc and ld."""
    search = ctypes.util.find_library
    if sys.platform == "linux":
        ctypes.util.find_library = lambda name: None
    try:
        yield
    finally:
        ctypes.util.find_library = search


@cache
def _fetcher(protocol: str) -> Any:
    return load_weasyprint().urls.URLFetcher(allowed_protocols={protocol})


@cache
def _fonts() -> Any:
    weasyprint = load_weasyprint()
    fonts = weasyprint.text.fonts.FontConfiguration()
    faces = "".join(
        f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style};'
        f' src: url("{font_file(name).as_uri()}") }}'
        for (family, weight, style), name in FONTS.items()
    )
    weasyprint.CSS(string=faces, font_config=fonts, url_fetcher=_fetcher("file"))
    # It keeps copies of the fonts in a scratch folder, and a worker process runs no destructors.
    Finalize(None, fonts.__del__, exitpriority=0)
    return fonts
