import pytest

from grader.read.documents.document import CAPTION, kind_of_text, numbers_named
from grader.read.documents.document_formats import read_document
from tests.report.producers import docx_of
from tests.support import assess, codes


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Figur 1 & 2. Två åttor", "1 2"),
        ("Figure 1 and 2: Eights", "1 2"),
        ("Figures 1, 2 and 4. Eights", "1 2 4"),
        ("Figur 1 och Figur 2: Åttor", "1 2"),
        ("Fig. 3-5 Wrong ones", "3 4 5"),
        ("Figur 2a", "2"),
        ("Figur 2 (a-c): Åttor", "2"),
        ("Figure 2a–c. Eights", "2"),
        ("Figur 1 - 3 rätt klassade siffror", "1"),
        ("Tabell 1-Resultat", "1"),
        ("Figur 1 och 2 visar åttor.", ""),
        ("Figur 3-5 visar åttor.", ""),
        ("Figure 2a shows an eight.", ""),
    ],
)
def test_captions(text, numbers):
    assert kind_of_text(text) == ("caption" if numbers else "text")
    assert not numbers or numbers_named(CAPTION.match(text)[0]) == set(numbers.split())


def test_each_number_of_a_shared_caption_can_be_referred_to(digits, tmp_path):
    path = tmp_path / "rapport.md"
    for number, count in ((2, 0), (3, 1)):
        path.write_text(f"Figur 1 & 2. Åttor.\n\nSe figur {number} för exempel.", encoding="utf-8")
        assert codes(assess(path, digits)).count("report-caption-missing") == count


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"A_i = U_i \Sigma_i V_i^T", "A_i=U_i Σ_i V_i^T"),
        (r"\left\| b - B_i x \right\|_2", "‖b−B_i x‖_2"),
        (r"\frac{1}{n_i} \sum_{j=1}^{n} a_j", "1/n_i∑_(j=1)^n a_j"),
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"\frac{1876}{2007}", "1876/2007"),
        (r"\sqrt{x^2+y^2}", "√(x^2+y^2)"),
        (r"\mathbb{R}^{256}", "R^256"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}", "[1, 2; 3, 4]"),
    ],
)
def test_equations_as_pandoc_writes_them(tex, text, tmp_path):
    pypandoc = pytest.importorskip("pypandoc")
    path = tmp_path / "rapport.docx"
    pypandoc.convert_text(f"Vi har ${tex}$ här.", "docx", "markdown", outputfile=path)
    assert read_document(path).text.replace("∥", "‖") == f"Vi har {text} här."


def test_an_equation_as_word_writes_it(tmp_path):
    def run(text):
        return f"<m:r><w:rPr><w:i/></w:rPr><m:t>{text}</m:t></m:r>"

    limit = f"<m:limLow><m:e>{run('min')}</m:e><m:lim>{run('𝑥')}</m:lim></m:limLow>"
    inside = f"<m:d><m:dPr/><m:e>{run('Bx-b')}<w:del>{run('c')}</w:del></m:e></m:d>"
    equation = f"<m:func><m:fName>{limit}</m:fName><m:e>{inside}</m:e></m:func>"
    path = tmp_path / "rapport.docx"
    path.write_bytes(
        docx_of(f'<w:p xmlns:m="m"><m:oMathPara><m:oMath>{equation}</m:oMath></m:oMathPara></w:p>')
    )
    assert read_document(path).text == "min_x (Bx-b)"
