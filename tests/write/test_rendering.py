import re
import subprocess

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from grader.errors import UsageError
from grader.wording import Wording
from grader.write.markdown import formulas, front_matter
from grader.write.markdown.dialect import escape
from grader.write.markdown.front_matter import FrontMatter
from grader.write.markdown.parsing import parse
from grader.write.render.rendering import render
from tests.write.reading_back import (
    FILLER,
    compiled,
    docx_part,
    pdf_text,
    problems,
    rendered,
)

NAME = r"Åsa <b>O'Neil</b> & $x$ \input{a} 100% _y_ #1"
SAMPLE = rf"""---
title: Siffror & underrum
language: sv
members: {NAME}
---
## Metod

Se figur @fig:a, tabell @tbl:a och ekvation @eq:a, där $d = 7$ och α ≤ 1. <i>rå</i>
$$
A = \begin{{pmatrix}} 1 & 2 \\ 3 & 4 \end{{pmatrix}}
+ B
$$ {{#eq:a}}

![Första](<min bild.gif>)

![Andra](a.png){{#fig:a width=50%}}

| Namn | Värde |
| :-- | --: |
| [x] | 1,5 |

Table: Mätningar {{#tbl:a}}

<!-- dold kommentar -->

> TODO Skriv mer.
"""
ENGLISH = Wording("en")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "report").mkdir()
    for name in ("report/a.png", "report/min bild.gif", "secret.png"):
        Image.new("RGB", (40, 20), "red").save(tmp_path / name)
    return tmp_path / "report"


def assert_is_the_sample(text):
    assert "Se figur 2, tabell 1 och ekvation (1), där" in text
    for words in ("Figur 2. Andra", "Tabell 1. Mätningar", "<i>rå</i>", "TODO Skriv mer."):
        assert words in text
    assert NAME in text.replace("’", "'")
    assert "dold" not in text


def test_pdf(folder):
    made = rendered(folder, SAMPLE)
    assert (made.pages, made.problems, made.prompts) == (1, (), ((26, "Skriv mer."),))
    assert_is_the_sample(pdf_text(made.path))
    assert "d = 7" in pdf_text(made.path)
    with pypdfium2.PdfDocument(made.path) as document:
        assert document.get_metadata_value("Title") == "Siffror & underrum"
        document.save(folder / "plain.pdf")
    assert b"/Lang(sv)" in (folder / "plain.pdf").read_bytes()
    fonts = subprocess.check_output(["pdffonts", made.path], text=True).splitlines()[2:]
    assert fonts
    assert all("Grader-" in font and "yes yes yes" in font for font in fonts)


def test_tex_compiles_as_it_is(folder):
    made = rendered(folder, SAMPLE, "tex")
    assert made.problems == ()
    assert "a4paper,twocolumn" in made.path.read_text()
    assert_is_the_sample(pdf_text(compiled(made.path)))


def test_docx_has_real_equations_tables_and_figures(folder):
    made = rendered(folder, SAMPLE, "docx")
    xml = docx_part(made.path)
    assert [xml.count(tag) for tag in ("<m:oMath>", "<w:tbl>", "<w:drawing>")] == [2, 1, 2]
    assert re.findall(r'<w:cols w:num="(\d)"', xml) == ["1", "2"]
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder]
    subprocess.run([*command, made.path], check=True, capture_output=True)
    assert_is_the_sample(pdf_text(folder / "report.pdf"))


def test_every_listed_command_is_set_in_all_three_formats(tmp_path):
    two = ("frac", "dfrac", "tfrac", "binom", "overset", "underset", "stackrel")
    uses = {
        **dict.fromkeys(("left", "right", "middle"), r"\left( a \middle| b \right)"),
        **dict.fromkeys(("begin", "end"), r"\begin{cases} a & b \\ c & d \end{cases}"),
        **{name: rf"\{name}{{a}}{{b}}" for name in two},
        **{
            name: rf"\{name}( a"
            for name in formulas.commands()
            if re.fullmatch("[bB]igg?[lr]?", name)
        },
        "limits": r"\sum\limits_i a",
        "not": r"a \not= b",
        "substack": r"\sum_{\substack{a}} b",
    }
    sources = [uses.get(name, rf"x \{name}{{a}}") for name in formulas.commands()]
    lines = (" \\, ".join(sources[at : at + 4]) for at in range(0, len(sources), 4))
    text = "\n\n".join(f"$$ {line} $$" for line in lines)
    made = rendered(tmp_path, text, "tex")
    assert made.problems == ()
    compiled(made.path)
    xml = docx_part(rendered(tmp_path, text, "docx").path)
    assert re.findall(r">\$.*?<", xml) == []


@pytest.mark.parametrize(
    "formula",
    [
        r"\frac{a",
        r"\frac{a}",
        r"\sqrt",
        r"\hat",
        "x^",
        "x^2^3",
        "a & b",
        r"\left( x",
        r"\left x \right)",
        r"x \limits_a",
        r"\begin{matrix} a \end{cases}",
        r"\begin{cases} a & b & c \end{cases}",
        r"\alfa",
        r"\input{secret}",
        r"\text{\input{secret}}",
        "^^5cinput",
        "x" * 2001,
    ],
)
def test_a_bad_formula_is_reported_with_its_line(tmp_path, formula):
    text = f"---\ntitle: T\n---\n\nOne $a +\nb$ line\nand ${formula}$.\n\n$$ {formula} $$\n"
    found = parse(text, tmp_path / "report.md", ENGLISH)
    assert problems(found) == [("formula", 7), ("formula", 9)]
    assert "cannot be set" in ENGLISH.message(found.problems[0])


@pytest.mark.parametrize("to", ["pdf", "docx", "tex"])
def test_only_images_in_the_folder_are_embedded(folder, to):
    (folder / "link.png").symlink_to(folder.parent / "secret.png")
    (folder / "text.png").write_text("no picture")
    secret = folder.parent / "secret.png"
    paths = ["../secret.png", secret, secret.as_uri(), "link.png", "gone.png", "text.png"]
    made = rendered(folder, "\n\n".join(f"![x]({path})" for path in paths), to)
    reasons = [one.values["reason"] for one in made.problems]
    assert reasons == ["outside", "outside", "address", "outside", "missing", "not-an-image"]
    assert [line for _, line in problems(made)] == [1, 3, 5, 7, 9, 11]
    content = docx_part(made.path).encode() if to == "docx" else made.path.read_bytes()
    assert not re.search(rb"<w:drawing>|\\includegraphics|/Subtype /Image", content)


def test_a_drawing_cannot_bring_in_another_file(folder):
    secret = (folder.parent / "secret.png").as_uri()
    inside = f'<rect width="9" height="9"/><image x="9" width="40" height="20" href="{secret}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="50" height="20">{inside}</svg>'
    (folder / "plot.svg").write_text(svg)
    (image,) = parse("![x](plot.svg)", folder / "report.md", ENGLISH).every("image")
    assert image.picture.width == pytest.approx(image.picture.height, rel=0.05)


@pytest.mark.parametrize(
    ("typed", "tex"),
    [
        (r"\sigma_\max^2", r"\sigma_{\max}^{2}"),
        (r"\frac12 \sqrt[3] x", r"\frac{1}{2} \sqrt[3]{x}"),
        (r"||x||_\text{ny} \in \R", r"\|x\|_{\text{ny}} \in \mathbb{R}"),
        ("93,5 % + (1,2,3)", r"93{,}5 \% + (1,2,3)"),
    ],
)
def test_formulas_as_people_type_them(typed, tex):
    assert formulas.checked(typed, decimal_comma=True) == tex


def test_paths_as_windows_users_type_them(folder):
    (folder / "figures").mkdir()
    (folder / "a.png").rename(folder / "figures/Plot.PNG")
    assert parse(r"![x](figures\plot.png)", folder / "report.md", ENGLISH).problems == ()


def test_labels_that_are_unknown_or_used_twice(tmp_path):
    made = rendered(tmp_path, "$$ a $$ {#eq:a}\n\n$$ b $$ {#eq:a}\n\nSee @eq:b and a@eq.se.")
    assert problems(made) == [("label-twice", 3), ("unknown-label", 5)]


def test_what_does_not_fit_or_has_no_font_is_told(tmp_path):
    row = "| 123456789 " * 14
    text = f"$$ {'a + ' * 40} b $$\n\n{row}|\n{'|--' * 14}|\n\nOdd \U0010fff0."
    assert problems(rendered(tmp_path, text)) == [
        ("wide-formula", 1),
        ("wide-table", 3),
        ("no-font", 6),
    ]


@pytest.mark.parametrize(("kind", "extra"), [("report", 7), ("report", 90), ("opposition", 12)])
def test_the_lines_over_the_limit_are_counted_and_nothing_is_cut(tmp_path, kind, extra):
    def with_lines(count):
        lines = "\\\n".join(f"Line {number}." for number in range(count))
        return rendered(tmp_path, f"---\nkind: {kind}\npage-limit: 1\n---\n{lines}")

    made = with_lines((114 if kind == "report" else 57) + extra)
    count = len(re.findall(r"Line \d+", pdf_text(made.path)))
    assert (made.pages, count) == (2, (114 if kind == "report" else 57) + extra)
    assert made.lines_over == pytest.approx(extra, abs=2)
    assert with_lines(count - made.lines_over - 1).lines_over == 0


def test_room_in_prompts_never_takes_a_document_past_its_limit(tmp_path):
    own = tmp_path / "templates/documents"
    own.mkdir(parents=True)
    (own / "document.css").write_text(".room { height: 200pt }")
    made = rendered(tmp_path, "> TODO One.\n\n> TODO Two.", overrides=own.parent, page_limit=1)
    assert (made.pages, made.lines_over) == (1, 0)


@settings(max_examples=8)
@given(
    st.lists(
        st.sampled_from(["text", "figure", "table", "wide", "prompt", "heading"]),
        min_size=12,
        max_size=25,
    )
)
def test_no_block_is_lost_and_figures_keep_their_order(tmp_path_factory, kinds):
    folder = tmp_path_factory.mktemp("flow")
    Image.new("L", (300, 280)).save(folder / "a.png")
    shapes = {
        "text": FILLER * 9 + "@",
        "figure": "![@](a.png)",
        "table": "| a | b |\n|--|--|\n" + "| 1 | 2 |\n" * 12 + "\nTable: @",
        "wide": "| 12345 " * 12 + "|\n" + "|--" * 12 + "|\n\nTable: @",
        "prompt": "> TODO @",
        "heading": "## @",
    }
    blocks = [shapes[kind].replace("@", f"Q{at}Q") for at, kind in enumerate(kinds)]
    found = re.findall(r"Q(\d+)Q", pdf_text(rendered(folder, "\n\n".join(blocks)).path))
    assert sorted(map(int, found)) == list(range(len(kinds)))
    figures = [int(at) for at in found if kinds[int(at)] == "figure"]
    assert figures == sorted(figures)


def test_swedish_compounds_break_at_their_joints(tmp_path):
    word = "singulärvärdesuppdelningen"
    text = "\n\n".join(f"{'i ' * count}{word}" for count in range(22, 42))
    made = rendered(tmp_path, text, language="sv")
    lines = subprocess.check_output(["pdftotext", "-raw", made.path, "-"], text=True)
    breaks = set(re.findall(r"(\w+)-\n", lines))
    assert {"singulär", "singulärvärdes"} <= breaks
    assert "singulärvärde" not in breaks


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_file_from_windows_gives_the_same_document(folder, encoding):
    text = SAMPLE.replace("α ≤", "a <")
    expected = rendered(folder, text, "tex").path.read_bytes()
    (folder / "report.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert render(folder / "report.md", "tex").path.read_bytes() == expected


@pytest.mark.parametrize("to", ["pdf", "docx", "tex"])
def test_an_output_that_was_edited_is_kept(tmp_path, to):
    path = rendered(tmp_path, "One.", to).path
    assert rendered(tmp_path, "Two.", to).kept is None
    edited = b"edited" + path.read_bytes()
    path.write_bytes(edited)
    assert rendered(tmp_path, "Three.", to).kept.read_bytes() == edited


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("---\nformat: 2\n---\n", "newer release"),
        ("---\nlanguage: xx\n---\n", "en or sv"),
        ("---\npage-limit: two\n---\n", "number of pages"),
        ("x" * 100_001, "100 kB"),
        ("Fine.\n\n" + "x" * 401, "report.md:3: .* 400 letters"),
        ("$a$ " * 400, "in a paragraph"),
        ("$$a$$\n\n" * 1001, "1000 formulas"),
        ("a\n\n" * 5000, "12000 paragraphs"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unusable_document_gets_a_message(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        rendered(tmp_path, text)


names = st.text("aÅ1 .:)(*_`$@#<>&;|\\[]{}!~-+=%", min_size=1, max_size=12).filter(str.strip)


@settings(max_examples=300)
@given(names)
def test_escaped_text_stays_text(tmp_path_factory, name):
    (block,) = parse(escape(name), tmp_path_factory.getbasetemp() / "a.md", ENGLISH).blocks
    assert (block.kind, {word.kind for word in block.children}) == ("paragraph", {"text"})
    assert block.plain.split() == name.split()


@given(st.text("a1 :#'\"-\n[", max_size=10))
def test_front_matter_reads_back(value):
    front, body = front_matter.split(f"{FrontMatter(title=value, page_limit=3)}Text")
    assert (front, body) == (FrontMatter(title=" ".join(value.split()), page_limit=3), "Text")
