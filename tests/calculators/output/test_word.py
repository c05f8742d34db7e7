"""Word documents: what they hold, and how LibreOffice sets them."""

import re
import shutil
import subprocess
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from app.calculators.framework import Col, Grid, Note, Step, Tex, Value, Values
from app.calculators.output import word
from app.calculators.run import datasets, registry
from app.calculators.run.calculation import Calculation
from app.calculators.run.parsing import parse_request
from app.calculators.run.presets import Preset
from app.charts import Chart, Points, png
from app.course.course import build_course
from app.paths import CONTENT
from app.problems import OverLimit
from app.services.content.course_folder import read_folder
from app.text import Text, verbatim
from tests.documents import Document
from tests.fixtures import skip_unless

AWKWARD = r'*a* <w:b/> & $x$ \input{/etc/passwd} "q" [l](u) #1 50% (_^ @n'
BOX = r'xMin="([\d.]+)"[^>]*xMax="([\d.]+)"[^>]*>([^<]*)<'
A4_WIDTH, RIGHT_MARGIN = 595, 42


def chart(title="Цена и спрос"):
    return Chart(title, "x", "y", Points(np.arange(3.0), np.arange(3.0)))


@cache
def working_of_the_course():
    """Every line of working and every formula in prose, once for each shape, from all examples and presets."""
    cards = build_course(read_folder(CONTENT)[0]).cards.values()
    requests = [parse_request(name, {}) for name in registry.names()]
    requests += [Preset.of(card.preset).request for card in cards if card.preset]
    found = {}
    for request in requests:
        calculator = Calculation.of(request, datasets.bundled()).calculator
        for section in calculator.applicable():
            for place, block in enumerate([word.Heading(section.title), *calculator.compute(section).blocks]):
                shape = re.sub(r"\d", "", "".join(block.written("ru"))) if isinstance(block, Step) else type(block)
                if not isinstance(block, Chart):
                    found[calculator.name, section.name, place, shape] = block
    return list(found.values())


def test_no_formula_of_any_example_or_preset_is_left_as_tex():
    blocks = working_of_the_course()
    for start in range(0, len(blocks), 500):
        some = blocks[start : start + 500]
        document = Document(word.write(some, "ru"))

        assert document.tex_left == []
        assert document.xml.count("<m:oMathPara>") >= sum(isinstance(block, Step) for block in some)


def test_a_formula_that_cannot_be_converted_is_noticed(monkeypatch):
    logged = []
    monkeypatch.setattr(word.pandoc.log, "error", lambda *line: logged.append(line))

    assert Document(word.write([Step(None, r"\nosuchcommand", 1)], "en")).tex_left
    assert len(logged) == 1


def test_a_courses_macros_are_understood():
    document = Document(word.write([Step(None, r"\twice{\E}")], "en", {"twice": "#1+#1", "E": r"\mathrm{M}"}))

    assert document.paragraphs() == ["M+M"]


def test_users_text_stays_text_wherever_it_stands():
    contents = [
        word.Heading(AWKWARD),
        word.Paragraph(f"{AWKWARD}\x00\n\n# second"),
        Note(verbatim("@name")(name=AWKWARD)),
        Grid(Col(AWKWARD, [AWKWARD])),
        chart(AWKWARD),
        Step(None, "@name", name=AWKWARD),
    ]
    document = Document(word.write(contents, "en"))

    *prose, equation = document.paragraphs()
    captions = [f"Table 1 — {AWKWARD}", "", f"Figure 1 — {AWKWARD}"]
    assert prose == [AWKWARD, f"{AWKWARD} ", "# second", AWKWARD, *captions]
    assert document.tables == [[[AWKWARD], [AWKWARD]]]
    assert "<w:b/>" in equation
    assert document.xml.count("<m:oMath>") == 1
    assert "hyperlink" not in document.xml


def test_the_page_the_language_and_the_captions_are_those_of_a_russian_paper():
    grid = Grid(Col("a", [1.5, 2], total=3.5), Col(Tex("b^2"), [3, 4]), title="Суммы")
    document = Document(word.write([chart(), grid, chart("Остатки"), Values(Value(None, Tex("n"), 7))], "ru"))

    page = document.file.sections[0]
    assert (round(page.page_width.mm), round(page.page_height.mm), round(page.left_margin.mm)) == (210, 297, 30)
    assert "PAGE" in page.footer._element.xml
    assert b'<w:lang w:val="ru"' in document.parts["word/styles.xml"]
    assert document.paragraphs("Image Caption") == ["Рисунок 1 — Цена и спрос", "Рисунок 2 — Остатки"]
    assert document.paragraphs("Table Caption") == ["Таблица 1 — Суммы"]
    assert document.tables == [[["a", "b2"], ["1,5", "3"], ["2", "4"], ["3,5", ""]]]
    assert document.paragraphs("Figures") == ["n\u00a0=\u00a07."]
    assert len(document.file.inline_shapes) == 2


def test_a_wide_table_goes_on_in_parts_that_repeat_its_first_column():
    columns = [Col(f"c{place}", [-1234.5 - place], digits=7) for place in range(30)]
    document = Document(word.write([Grid(Col("name", ["row"]), *columns, title="Wide")], "en"))

    assert {table[1][0] for table in document.tables} == {"row"}
    assert [cell for table in document.tables for cell in table[0][1:]] == [f"c{place}" for place in range(30)]
    assert document.paragraphs("Table Caption")[:2] == ["Table 1 — Wide", "Table 1, continued"]


@pytest.mark.parametrize("contents", [[chart()] * 201, [Grid(*[Col("a", range(100))] * 10)] * 31])
def test_an_outsize_document_is_refused(contents):
    with pytest.raises(OverLimit):
        word.write(contents, "en")


def test_a_picture_draws_cyrillic_letters_and_not_boxes():
    first, second = (Image.open(BytesIO(png.picture(chart(title), "ru"))) for title in ("ЖЖЖ", "ЯЯЯ"))

    assert first.width == png.PIXELS_WIDE
    assert first.tobytes() != second.tobytes()


def test_libreoffice_sets_every_equation_without_a_fault_and_within_the_margins(tmp_path):
    skip_unless(shutil.which("soffice") and shutil.which("pdftotext"), "LibreOffice and pdftotext")
    sum_of_many = "+".join([r"(1234{,}5-678{,}9)^2"] * 12)
    long = [
        Step(None, r"\frac{0{,}757575}{987654321{,}125}"),
        Step(None, "S", sum_of_many, rf"\sqrt{{\frac{{{sum_of_many}}}{{12}}}}", 5),
        Step(None, "X", np.full((7, 7), -1.234e-15)),
        Step(None, "@name", "[1;2)", name=AWKWARD),
        Note(Text("Within $R^2$")),
        Grid(*(Col(Tex(r"(x_i-\overline x)^2"), [-1234.5]) for _ in range(20))),
    ]
    steps = (block for block in working_of_the_course() if isinstance(block, Step))
    by_signs = {frozenset(re.findall(r"\\[a-zA-Z]+|[^\w\s]", "".join(step.written("ru")))): step for step in steps}
    (tmp_path / "all.docx").write_bytes(word.write([*long, *by_signs.values()], "ru"))

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "all.docx"], cwd=tmp_path, check=True)
    words = subprocess.check_output(["pdftotext", "-bbox", "all.pdf", "-"], cwd=tmp_path, text=True)

    assert words.count(">√<") + words.count("∑") > 20, "the equations are missing: is LibreOffice Math installed?"
    assert "¿" not in words
    middle = {word: (float(left) + float(right)) / 2 for left, right, word in re.findall(BOX, words)}
    assert middle["0,757575"] == pytest.approx(middle["987654321,125"], abs=2)
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', words))) < A4_WIDTH - RIGHT_MARGIN + 2


def test_a_space_after_a_sign_in_a_name_is_kept_in_an_equation():
    assert Document(word.write([Step(None, "@name", name="R & D")], "en")).paragraphs()[0].split() == ["R", "&", "D"]


def test_a_figure_with_a_capital_starts_a_sentence():
    values = Values(*(Value(None, title, 1) for title in ("Statistic", "Critical", "p-value", "AIC")))

    assert Document(word.write([values], "en")).paragraphs() == ["Statistic: 1. Critical: 1; p-value: 1; AIC: 1."]
