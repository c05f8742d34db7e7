import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.course.anki_html import html_to_markdown
from app.course.cloze import cloze_cards
from app.course.course import build_course
from app.course.course_checks import check_course
from app.course.last_good import select_files
from app.course.new_card import card_file
from app.course.plain_text import text_to_markdown

SIGNS = [*"*_`#>-+=~%|<&;![]{}():/^.@ \nx1я", "\\x", "\\\\", "- ", "1. ", "2) ", "///", "---", "&lt;", "<b>", "</b>"]
SIGNS += ["[a](b)", "[[a]]", "{{c1::", "[sound:", "<a@b.c>", "<!--", "    ", "\r\n", "\u2028", "$5 "]


def card_of(question, answer):
    files = {"course.yml": b"title: T", "1-a/card.md": card_file("card", question, answer).encode()}
    chosen, faults = select_files(files, {})
    course = build_course(chosen)
    assert [fault.say("en") for fault in [*faults, *check_course(course, files)]] == []
    return course.cards["card"]


def words_of(html):
    """What a reader sees, with each formula's TeX in ⟨⟩."""
    html = re.sub(r'<span class="math[^"]*" data-tex="([^"]*)">.*?</math></span>', r"⟨\1⟩", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"</?p>|</?span[^>]*>", "", html)).split())


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SIGNS), min_size=1, max_size=12).map("".join).filter(str.strip))
def test_a_cell_shows_as_typed_and_has_no_faults(cell):
    markdown = text_to_markdown(cell.strip())

    card = card_of(markdown, markdown)

    assert words_of(card.title_html("en")) == words_of(card.body_html("en")) == " ".join(cell.split())
    assert not re.search("<(?!/?p>)", card.body_html("en"))


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("2*$a_1*b$ - 1", "2*⟨a_1*b⟩ - 1"),
        (r"\(n\)2 or \( k \)th", "⟨n⟩2 or ⟨k⟩th"),
        ("$$a\n+b$$\n- 1", "⟨a +b⟩ - 1"),
        ("fit$coef / fit$df", "fit$coef / fit$df"),
        ("$3, or about US$ 4", "$3, or about US$ 4"),
        (r"a lone $ and \$", "a lone $ and $"),
        (r"\alpha_i", r"\alpha_i"),
    ],
)
def test_only_a_formula_in_a_cell_is_typeset(cell, shown):
    assert words_of(card_of("Q", text_to_markdown(cell)).body_html("en")) == shown


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        (r"\(k &gt;&nbsp;<b>2</b>\) holds", "⟨k > 2⟩ holds"),
        (
            r"\[\begin{cases}1 &amp; a<br>\\<div>0 &amp; b</div>\end{cases}\]",
            r"⟨\begin{cases}1 & a \\ 0 & b \end{cases}⟩",
        ),
        (r"[$]\mu[/$]1 [$$]\nu[/$$] [latex]so $\xi$[/latex]", r"⟨\mu⟩1 ⟨\nu⟩ so ⟨\xi⟩"),
        ('<anki-mathjax block="true">a*b</anki-mathjax>', "⟨a*b⟩"),
        ("<div>- 1</div><div>2*a*b &lt;c&gt;</div>", "- 1 2*a*b <c>"),
        ("H<sub>2</sub>O, <b>(a)</b>b", "H<sub>2</sub>O, <strong>(a)</strong>b"),
        ("<b>one<br>two</b>", "<strong>one</strong> <strong>two</strong>"),
        ("<ol><li>a</li></ol><style>p {}</style>", "<ol> <li>a</li> </ol>"),
        ("<font color=red>a\nb</font>", "a b"),
    ],
)
def test_an_anki_field_shows_as_it_does_in_anki(field, shown):
    assert words_of(card_of("Q", html_to_markdown(field, str)).body_html("en")) == shown


def test_a_cloze_hides_what_lies_inside_it_and_nothing_else():
    assert list(cloze_cards("{{c1::a {{c2::b::hint}}}} x::y}} {{c1::c}}", ("<", ">"))) == [
        ("[...] x::y}} [...]", "<a b> x::y}} <c>"),
        ("a [hint] x::y}} c", "a <b> x::y}} c"),
    ]
