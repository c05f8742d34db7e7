import pytest

from app.course.search import Index
from app.services.content.checking import check_folder, load_folder
from tests.checked_card import CARD, PATH, add_card

TRANSLATION = (
    "# Как?\n\n/// points\n- Раз.\n- Два.\n///\n\nОтвет.\n\n/// check | noise\nЧто?\n\n- [ ] А\n- [х] Б\n- [ ] В\n///\n"
)


def card_of(content):
    return load_folder(content)[0].cards["fit"]


def test_a_card_with_every_kind_of_check_is_sound(content):
    assert check_folder(add_card(content)) == (4, [])
    card = card_of(content)

    assert card.original.body == "The whole answer."
    assert [(check.kind, check.point, check.chance) for check in card.checks.values()] == [
        ("formula", 0, 0),
        ("formula", None, 0),
        ("choice", 1, 1 / 3),
        ("order", None, 1 / 5),
        ("reading", None, 1 / 2),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (". | ", ".|"),
        (". | ", ".| "),
        ("\n- ", "\n-\t"),
        ("\n- ", "\n•\u00a0"),
        ("\n- [", "\n  - ["),
        ("- [x] ", "-[ x ]"),
        ("\n2. ", "\n2)\t"),
        ("=> ", "=>"),
    ],
)
def test_blocks_mean_the_same_however_they_are_spaced(content, old, new):
    def read(text):
        card = card_of(add_card(content, text))
        return card.points("en"), [check.original for check in card.checks.values()]

    assert old in CARD and read(CARD.replace(old, new)) == read(CARD)


@pytest.mark.parametrize(
    ("old", "new", "near", "cause"),
    [
        ("- [x] Plain", "- [ ] Plain", "check | noise", "exactly one option"),
        ("- [ ] Nothing", "- [x] Nothing", "check | noise", "exactly one option"),
        ("Nothing changes.", "Plain $R^2$ does not fall.", "check | noise", "repeated option"),
        ("3. Add them up. | That is the loss.\n", "", "check | steps", "from 3 to 10 steps"),
        ("Put the steps in order.\n", "", "check | steps", "asks nothing"),
        ("check | steps", "check | Шаги", "check | Шаги", "small Latin letters"),
        ("check | slope", "check | other", "check | other", "`formula:`"),
        ("noise: {point: 2}", "noise: {point: 3}", "noise: {", "not the number of one"),
        ("noise: {point: 2}", "nois: {point: 2}", "nois: {", "no `/// check | nois`"),
        ("noise: {point: 2}", "noise: {piont: 2}", "noise: {", "only `point`"),
        ("(TSS/(n - 1))", "(SST/(n - 1))", "  adjusted:", "“SST” is none"),
        ("formula: 1 - (RSS/(n - k))/(TSS/(n - 1))", "formula: ESS + RSS", "  adjusted:", "“TSS” alone"),
        ("formula: 1 - (", "formula: ln(-n) - (", "  adjusted:", "is not a number"),
        ("x: {from: 1, to: 20, count: n}", "x: {from: 1, to: 20, count: m}", "  slope:", "`count`"),
        (r"'\overline x'", r"'\overlin x'", "  slope:", "bad TeX"),
        ("> 0.4", "> 4", "  sign:", "never the only condition"),
        ("block: chart", "block: picture", "  sign:", "block"),
        ("with the spread", "with the spread " + "again " * 20, "Compare its", "over 25 words"),
        ("id: fit", "id: fit\ntwins: [lost]", "twins", "`lost`"),
    ],
)
def test_a_fault_is_named_at_its_line(content, old, new, near, cause):
    text = CARD.replace(old, new)
    (fault,) = check_folder(add_card(content, text))[1]

    assert cause in fault.message.say("en")
    assert fault.path == PATH and near in text.splitlines()[fault.line - 1]


def test_a_point_keeps_its_key_when_moved_or_translated(content):
    (add_card(content) / "2-orbits/fit.ru.md").write_text(TRANSLATION)
    card = card_of(content)
    first, second = (f"- {point.text}\n" for point in card.points("en"))

    moved = card_of(add_card(content, CARD.replace(first + second, second + first)))

    assert [point.text for point in card.points("ru")] == ["Раз.", "Два."]
    assert [point.key for point in card.points("ru")] == [point.key for point in reversed(moved.points("en"))]


def test_a_translation_that_does_not_pair_off_is_named_and_not_shown(content):
    unlike = TRANSLATION.replace("- Два.\n", "").replace("- [ ] А\n- [х] Б", "- [x] А\n- [ ] Б")
    (add_card(content) / "2-orbits/fit.ru.md").write_text(unlike)
    card = card_of(content)

    assert card.points("ru") == card.points("en") and card.checks["noise"].language_for("ru") == "en"
    assert [fault.line for fault in check_folder(content)[1] if not fault.warning] == [4, 9]


def test_another_tools_fields_do_not_keep_a_card_from_loading(content):
    add_card(content, "---\nid: fit\nchecks: spelling\ntwins: {a: 1}\n---\n# Q\n\nA")

    count, faults = check_folder(content)

    assert count == 4 and all(fault.warning for fault in faults)


def test_twins_know_each_other(content):
    course = load_folder(add_card(content, CARD.replace("id: fit", "id: fit\ntwins: kepler")))[0]

    assert course.twins == {"fit": {"kepler"}, "kepler": {"fit"}}


def test_search_finds_a_card_by_its_other_names(content):
    hits = Index(load_folder(add_card(content))[0]).find("goodness", "en")

    assert [card.id for card in hits.cards] == ["fit"]
