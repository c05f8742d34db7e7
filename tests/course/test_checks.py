import pytest

from app.course.lessons import Embed
from app.services.content.checking import check_folder
from app.services.content.lessons import lesson_parts

HEAD = "---\nid: new\n---\n# Question?\n\n"
LESSON = '---\ntry:\n  spread: {calculator: describe, data: "y\\n2\\n4\\n7", y: y}\n---\n# T\n\nSummary.\n\n'


def faults_with(content, path, text):
    (content / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return check_folder(content)[1]


def test_a_sound_course_has_no_faults(content):
    assert check_folder(content) == (3, [])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("# Question?\n\nAnswer.", 1, "`id` is required"),
        ("---\nid: new\n# Question?", 1, "no closing `---`"),
        ("---\nid: new\nnumber: a: b\n---\n# Q\nA", 3, "invalid YAML"),
        ("---\nid: new\nnumber: 2030-13-45\n---\n# Q\nA", 2, "invalid YAML"),
        ("---\n- id\n---\n# Q\nA", 2, "expected `name: value`"),
        ("---\nid: new\nid: other\n---\n# Q\nA", 3, "given twice"),
        ("---\nid: new\nnumbr: 5\n---\n# Q\nA", 3, "unknown field `numbr`"),
        ("---\nid: new\nnumber: five\n---\n# Q\nA", 3, "whole number"),
        ("---\nid: Новая\n---\n# Q\nA", 2, "Latin letters"),
        ("---\nid: seasons\n---\n# Q\nA", 2, "also in 1-sky/2-seasons.md"),
        ("---\nid: new\nnumber: 2\n---\n# Q\nA", 3, "1-sky/2-seasons.md has the same number"),
        ("---\nid: new\ncorrection: 1\n---\n# Q\nA", 3, "go together"),
        ("---\nid: new\ntry:\n  calculator: nothing\n---\n# Q\nA", 3, "nothing"),
        ("---\nid: new\ntry: {calculator: describe, data: lost.csv}\n---\n# Q\nA", 3, "lost.csv"),
        ("---\nid: new\n---\n\nQuestion?", 5, "heading"),
        (HEAD, 4, "no answer"),
        (HEAD + "Fine.\n\nA $\\frac{1}{$ b", 8, "bad TeX"),
        (HEAD + "$\\nothing$", 6, "nothing"),
        (HEAD + "Let $x be\n\nand $y$.", 6, "unclosed `$`"),
        (HEAD + "A\n$$x", 7, "unclosed `$`"),
        (HEAD + "A\n[b](card:lost)", 7, "`lost`"),
        (HEAD + "[b](other.md)", 6, "leads nowhere"),
        (HEAD + "![b](lost.png)", 6, "no image `lost.png`"),
        (HEAD + "![b](../../secret.png)", 6, "no image"),
        (HEAD + "A\n/// details | B\nb", 7, "not closed"),
        (HEAD + "A\n/// detials\nb\n///", 7, "unknown block"),
        (HEAD + "A\n///", 7, "closes no block"),
        ((HEAD + "Ответ").encode("cp1251"), 6, "not UTF-8"),
        (HEAD + "A\n> [!tip] B", 7, "`[!tip]`"),
        (HEAD + ":::note\nB", 6, "`:::note`"),
        (HEAD + "![[plot.png]]", 6, "an image is"),
        (HEAD + "See [[Skewness]].", 6, "a link is"),
        (HEAD + "A ==key== word", 6, "<mark>"),
        (HEAD + "A %%for me%%", 6, "shown to students"),
        (HEAD + "A[^1]", 6, "no footnotes"),
        (HEAD + "A\n\\emph{b}", 7, "`\\emph` is TeX outside"),
        (HEAD + "A {{c1::b}}", 6, "only in Anki"),
        (HEAD + "2*x + 3*z", 6, "italics"),
        (HEAD + "x*(1-p) + y*(1-q)", 6, "italics"),
        (HEAD + "*At* the point p*, q* it clears", 6, "italics"),
        (HEAD + "fit$coef, fit$df", 6, "would become a formula"),
        (HEAD + "$p=5%$", 6, "per cent"),
        (HEAD + "$\\eqref{a}$", 6, "refer to another"),
        (HEAD + "A\n\\(\\frac{1}\\)", 7, "bad TeX"),
        (HEAD + '<iframe src="https://example.org"></iframe>', 6, "`<iframe>` is not shown"),
        (HEAD + '<img src="lost.png">', 6, "no image `lost.png`"),
        (HEAD + "A\n\n[1]: Greene", 8, "`Greene` leads nowhere"),
        (HEAD + "[b](ftp://example.org)", 6, "leads nowhere"),
        (HEAD + "| a | b |\n|---|---|\n| $|x|$ | 1 |\n| E(y|x) | 2 |", 9, "more cells"),
        (HEAD + "x" * 300_000, 1, "over 300 kB"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_fault_names_its_file_line_and_cause(content, text, line, cause):
    (fault,) = faults_with(content, "2-orbits/new.md", text)

    assert (fault.path, fault.line, fault.warning) == ("2-orbits/new.md", line, False)
    assert cause in fault.say("en")
    assert fault.say("ru") != fault.say("en")


def test_every_bad_formula_of_a_file_is_reported(content):
    assert [fault.line for fault in faults_with(content, "1-sky/new.md", HEAD + "$\\a$\n\n$\\b{$")] == [6, 8]


@pytest.mark.parametrize(
    "answer",
    [
        "`x[[1]]`, fit[[2]], [[1, 2], [3, 4]] and a == b == c",
        "Run:\n\n    cat('a\\nb'); x <- 2*a*b\n\n```\n\\alpha ![[b]]\n```",
        "C:\\Users\\me, *n*th, **H**$_0$, CO$_2$e, <!-- \\todo -->",
        "Text <!-- ![old](lost.png) -->",
        "$$\na % a remark\n+ b = 5\\%\n$$",
    ],
)
def test_what_only_resembles_a_fault_is_none(content, answer):
    assert faults_with(content, "1-sky/new.md", HEAD + answer) == []


@pytest.mark.parametrize("answer", ["> [!tip] B", r"\(a & b\)", r"\[\nothing\]", "a$b, c$d", r"$\def\a{x}\a$"])
def test_a_card_that_is_only_garbled_is_still_served(content, answer):
    (content / "1-sky/new.md").write_text(HEAD + answer)

    cards, faults = check_folder(content)

    assert (cards, [fault.line for fault in faults]) == (4, [6])


def test_an_editors_own_fields_do_not_stop_a_card_or_its_translation(content):
    (content / "1-sky/new.md").write_text(
        HEAD.replace("id: new", "id: new\ntags: [a]\ndate: 2030-01-02\nmood: calm") + "A"
    )
    (content / "1-sky/new.ru.md").write_text("---\naliases: [b]\n---\n# Вопрос?\nО")

    cards, faults = check_folder(content)

    assert (cards, [(fault.line, fault.warning) for fault in faults]) == (4, [(5, True)])


def test_questions_that_differ_in_letter_case_are_not_repeats(content):
    (content / "1-sky/other.md").write_text("---\nid: other\n---\n# What is T?\nTime.")

    assert faults_with(content, "1-sky/new.md", "---\nid: new\n---\n# What is t?\nA ratio.") == []


def test_a_chapter_that_becomes_a_link_is_named_and_its_cards_stay(content, tmp_path, client, resync):
    (content / "1-sky").rename(tmp_path / "elsewhere")
    (content / "1-sky").symlink_to(tmp_path / "elsewhere")
    resync()

    assert "1-sky:1: symbolic links are not followed" in [fault.say("en") for fault in check_folder(content)[1]]
    assert client.get("/cards/seasons").status_code == 200


def test_an_author_can_leave_tex_to_katex(content):
    card = HEAD + r"$\htmlId{a}{x}$"

    assert len(faults_with(content, "1-sky/new.md", card)) == 1
    assert faults_with(content, "1-sky/new.md", card.replace("id: new", "id: new\nkatex_only: true")) == []


def test_a_repeated_question_is_a_warning(content):
    (fault,) = faults_with(content, "2-orbits/new.md", "---\nid: new\n---\n# What causes the seasons?\nTilt.")

    assert fault.warning and "1-sky/2-seasons.md" in fault.say("en")


def test_a_translation_may_change_words_and_the_decimal_mark_but_not_a_formula(content):
    (content / "1-sky/new.md").write_text(HEAD + r"$t_{\text{obs}}=0.5$")

    assert faults_with(content, "1-sky/new.ru.md", "# Вопрос?\n" + r"$t_{\text{набл}} = 0{,}5$") == []
    faults = faults_with(content, "1-sky/new.ru.md", "# Вопрос?\n" + r"$t_{\text{набл}}=0{,}6$")
    assert [(fault.path, fault.line, fault.warning) for fault in faults] == [
        ("1-sky/new.md", 6, True),
        ("1-sky/new.ru.md", 2, True),
    ]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("1-sky/lost.ru.md", "# В\nО", "1-sky/lost.md, which is missing"),
        ("course.yml", "languages: [xx]", "`languages`"),
        ("1-sky/index.md", "# T\n\n::card lost", "`lost`"),
        ("1-sky/index.md", "# T\n\n::try seasons", "`seasons` is neither"),
        ("1-sky/index.md", LESSON + "{{ spread.nothing }}", "`spread.nothing` is not a number"),
    ],
)
def test_faults_outside_cards(content, path, text, cause):
    assert any(fault.path == path and cause in fault.say("en") for fault in faults_with(content, path, text))


def test_a_link_to_a_file_outside_the_course_is_not_followed(content, tmp_path):
    (tmp_path / "private").write_text("secret")
    (content / "1-sky/leak.png").symlink_to(tmp_path / "private")

    assert [fault.path for fault in check_folder(content)[1]] == ["1-sky/leak.png"]


def test_a_lesson_quotes_its_calculators_numbers(app, content, resync, client):
    (content / "1-sky/index.md").write_text(LESSON + "Mean {{ spread.mean }} or {{ spread.mean | 2 }}.\n\n::try spread")
    resync()
    course = app.extensions["site"].library.course()

    assert lesson_parts(course, course.chapters["sky"], "en") == ["<p>Mean 4.333 or 4.3.</p>", Embed("try", "spread")]
    assert 'class="chart' in client.get("/chapters/sky").text


def test_a_lessons_numbers_follow_an_edit_of_its_data_set(content, resync, client):
    (content / "data").mkdir()
    lesson = LESSON.replace(r'"y\n2\n4\n7"', "set.csv") + "Mean {{ spread.mean }}."
    (content / "1-sky/index.md").write_text(lesson)

    for table, mean in (("y\n1\n2\n3\n", 2), ("y\n10\n20\n30\n", 20)):
        (content / "data/set.csv").write_text(table)
        resync()
        assert f"Mean {mean}." in client.get("/chapters/sky").text


def test_a_draft_data_set_is_missing_for_the_check_as_it_is_for_the_site(content):
    (content / "data").mkdir()
    (content / "data/_draft.csv").write_text("y\n1\n2\n")
    card = "---\nid: new\ntry: {calculator: describe, data: _draft.csv}\n---\n# Q\nA"

    assert ["no data set" in fault.say("en") for fault in faults_with(content, "1-sky/new.md", card)] == [True]
