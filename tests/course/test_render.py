import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.course.render import Renderer, relink

RENDERER = Renderer({"cov": r"\operatorname{cov}"})


def html(source):
    return RENDERER.html(source, "en", "01-a")


def formulas(source):
    return [
        (bool(display), unescape(tex))
        for display, tex in re.findall(r'"math( display)?" data-tex="([^"]*)"', html(source))
    ]


def outline(source):
    """The structure alone: formulas become F, and paragraphs and spaces go."""
    return re.sub(r"</?p>|\s", "", re.sub(r'<span class="math.*?</math></span>', "F", html(source)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Итак $$x^2$$ где", [(True, "x^2")]),
        ("- Итак $$x^2$$ где", [(True, "x^2")]),
        ("$$x$$, so", [(True, "x,")]),
        (r"$\frac{1}{\sqrt{n}}$ and $a_1 * b_1 * c$", [(False, r"\frac{1}{\sqrt{n}}"), (False, "a_1 * b_1 * c")]),
        (r"$\{a\}\;b<c$", [(False, r"\{a\}\;b<c")]),
        (
            "$$\n\\begin{aligned}a&=b\\\\\n- c&=d\\end{aligned}\n$$",
            [(True, "\\begin{aligned}a&=b\\\\\n- c&=d\\end{aligned}")],
        ),
        ("| a |\n|---|\n| $|x|$ |", [(False, "|x|")]),
        ("$a +\nb$", [(False, "a +\nb")]),
        (r"So \( a_1*b \) and \[c^2\].", [(False, "a_1*b"), (True, "c^2.")]),
        ("\\[\nx\n\\]", [(True, "x")]),
        (r"So \[ E(y) \] is", [(True, "E(y)")]),
        ("So\n\n```math\nx^2\n```\n", [(True, "x^2")]),
        (r"\begin{equation}a_1\end{equation}", [(True, r"\begin{equation}a_1\end{equation}")]),
        ("> > Thus\n> > $$a\n> > > b\n> > $$", [(True, "a\n > b")]),
        (r"$$a\\b$$", [(True, "\\begin{gathered}a\\\\b\n\\end{gathered}")]),
    ],
)
def test_formulas_reach_the_page_as_typed(source, expected):
    assert formulas(source) == expected
    assert "$" not in html(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from $5-$10", "<p>from $5-$10</p>"),
        (r"\$x\$", "<p>$x$</p>"),
        (r"see \[12\] and \[0, 1\]", "<p>see [12] and [0, 1]</p>"),
        (r"5\%", "<p>5%</p>"),
        ("`$x$`", "<p><code>$x$</code></p>"),
        ("```\n$x$\n- y\n```", "<pre><code>$x$\n- y\n</code></pre>"),
    ],
)
def test_prices_and_code_are_not_formulas(source, expected):
    assert html(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "Steps:\n0. a\n   1. b\n   2. c\n1. d",
            'Steps:<olstart="0"><li>a<ol><li>b</li><li>c</li></ol></li><li>d</li></ol>',
        ),
        ("- a\n  - b\n\n  more $$x$$\n- c\n\nend", "<ul><li>a<ul><li>b</li></ul>moreF</li><li>c</li></ul>end"),
        ("• a\n• b", "<ul><li>a</li><li>b</li></ul>"),
        ("1) a\n2) b", "<ol><li>a</li><li>b</li></ol>"),
        ("n is\n25. So", "nis25.So"),
        (
            "1. a\n\n   /// details | T\n   b\n   ///\n2. c",
            "<ol><li>a<details><summary>T</summary>b</details></li><li>c</li></ol>",
        ),
        (
            "/// details | A $x$\n- a\n//// details | B\nb\n////\n///",
            "<details><summary>AF</summary><ul><li>a</li></ul><details><summary>B</summary>b</details></details>",
        ),
    ],
)
def test_lists_and_folds_keep_the_shape_they_were_typed_in(source, expected):
    assert outline(source) == expected


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"$$u=v \tag{7}$$", "<mtext>(7)</mtext>"),
        ("\\begin{align}\nu&=1\\\\\nv&=2\n\\end{align}", "<mtext>(2)</mtext>"),
        (r"$t_\mbox{obs}$", "<mtext>obs</mtext>"),
    ],
)
def test_latex_as_people_write_it_is_typeset(source, shown):
    assert shown in html(source)


@pytest.mark.parametrize(
    "text", ["F<limit and z>two", "k<a or a>m", "x<b>y", "n<p>1", "<unknown>", "u<v w=1>0", "<?x", "<![if x]>"]
)
def test_a_less_than_sign_that_opens_no_tag_stays_text(text):
    assert html(f"If {text}, stop.") == f"<p>If {text.replace('<', '&lt;').replace('>', '&gt;')}, stop.</p>"


def test_tags_that_are_meant_still_work():
    source = "H<sub>0</sub><br><!-- draft --><https://example.org> k<a or a>m"

    assert html(source) == (
        '<p>H<sub>0</sub><br><a href="https://example.org">https://example.org</a> k&lt;a or a&gt;m</p>'
    )


def test_no_text_can_pass_for_a_formulas_placeholder():
    assert html("$x$ &#xe000;0&#xe001; &#xe000;9&#xe001;").endswith(" \ue0000\ue001 \ue0009\ue001</p>")


@pytest.mark.parametrize("tex", [r"\left(a\\b\right)", r"\color{red}a\\b", r"a\over b\\c"])
def test_a_line_break_never_makes_a_formula_invalid(tex):
    assert RENDERER.typesetter.error(tex, display=True) is None


def test_a_mistake_block_is_titled_in_the_texts_language():
    assert "Частая ошибка" in RENDERER.html("/// mistake\nx\n///", "ru")


def test_a_mistake_is_folded_and_says_which_sentence_is_wrong():
    html = RENDERER.html("- [x] Outside.\n\n/// mistake\n- [ ] It is flat.\n- [x] It is round.\n///", "en")

    assert '<details class="mistake">' in html and "<li>[x] Outside.</li>" in html
    assert "<strong>Wrong:</strong> It is flat." in html
    assert "<strong>Right:</strong> It is round." in html


def test_a_title_takes_macros_and_is_never_a_list():
    title = RENDERER.line(r"1. What is $\cov$ in C#", "en")

    assert title.startswith("1. What is <span") and title.endswith("in C#") and "<mi>cov</mi>" in title


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a]($javascript:alert(1)$)",
        '<a href="java&#1;script:alert(1)">a</a>',
        '<p style="alert">a</p>',
        '![$" onload="alert$](a.svg)',
        r"$\text{</math><script>alert(1)</script>}$",
    ],
)
def test_an_authors_html_cannot_run_or_style_anything(source):
    assert not re.search(r'<script|<[^>]* (on\w+|style)=("|alert)|javascript:', html(source))


def test_links_and_figures_are_pointed_at_the_site():
    page = relink(
        html("[a](card:b) ![c](../pictures/d%20e.svg) [f](https://example.org)"), "/c/{}".format, "/f/{}".format
    )

    assert re.findall(r'(?:href|src)="([^"]*)"', page) == ["/c/b", "/f/pictures/d e.svg", "https://example.org"]


@given(
    st.lists(st.sampled_from([*"$\\`*-|\n <>[]()x", "$$", "1. ", "    ", "///", "/// details", "\ue000", "0\ue001"]))
)
def test_any_text_renders_with_no_placeholder_left(pieces):
    source = "".join(pieces)

    assert html(source).count("\ue000") <= source.count("\ue000")
