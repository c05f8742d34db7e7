"""Lists as people paste them."""

import pytest

from app.course.lists.reading import LONGEST_QUESTION, MOST_CHARACTERS, MOST_QUESTIONS, read_list
from app.problems import Problem

ASKED = ["Фазы Луны.", "Почему бывает зима?", "Законы Кеплера."]


def read(text):
    return [(question.number, question.text) for question in read_list(text).questions]


@pytest.mark.parametrize("between", ["\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    "marker",
    [
        *("{}. ", "{}.", "{}) ", "{}.) ", "({}) ", "{}\t", "{} - ", "  {}.\xa0", "**{}. ", "### {}. "),
        *("№{} ", "№ {}. ", "#{} ", "Вопрос {}: ", "ВОПРОС № {}\n", "Question {}. ", "Q{}. ", "{}.\n"),
    ],
)
def test_any_way_of_numbering(marker, between):
    lines = [marker.format(number) + text for number, text in zip((7, 8, 12), ASKED, strict=True)]

    assert read(between.join(["Вопросы к экзамену, 2030", *lines])) == list(zip(("7", "8", "12"), ASKED, strict=True))


@pytest.mark.parametrize("marker", ["", "- ", "• "])
def test_a_list_without_numbers_is_counted_through(marker):
    text = "\n".join(["Вопросы к зачёту", *(marker + text for text in ASKED)])

    assert read(text) == list(zip("123", ASKED, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Tides. 2. Comets. 3. Stars.", [("1", "Tides."), ("2", "Comets."), ("3", "Stars.")]),
        ("1. A model of order 2. Its roots\n2. Tides", [("1", "A model of order 2. Its roots"), ("2", "Tides")]),
        ("1. Sky\n1.1 Tides\n1.2. Comets\n2. Far\n2.1 Stars", [("1.1", "Tides"), ("1.2", "Comets"), ("2.1", "Stars")]),
        (
            "1. Sky\n  1) Tides\n  2) Comets\n2. Far\n  1) Stars",
            [("1.1", "Tides"), ("1.2", "Comets"), ("2.1", "Stars")],
        ),
        ("1. Name:\n1) a moon;\n2) a star.\n2. Tides", [("1", "Name: 1) a moon; 2) a star."), ("2", "Tides")]),
        ("1. Name:\nа) луну\nб) звезду\n2. Tides", [("1", "Name: а) луну б) звезду"), ("2", "Tides")]),
        ("1. Tides and\ntheir causes\n2. Comets", [("1", "Tides and their causes"), ("2", "Comets")]),
        ("1. Диаграмма Герцшпрунга-\nРассела\n2. Луна", [("1", "Диаграмма Герцшпрунга-Рассела"), ("2", "Луна")]),
        ("1. A level of\n0.05 or less\n2. Tides", [("1", "A level of 0.05 or less"), ("2", "Tides")]),
        (
            "Tides and\ntheir causes\nComets\nt-test",
            [("1", "Tides and their causes"), ("2", "Comets"), ("3", "t-test")],
        ),
        ("tides\ncomets", [("1", "tides"), ("2", "comets")]),
        ("Тема 1. Луна\nТема 2. Марс", [("1", "Тема 1. Луна"), ("2", "Тема 2. Марс")]),
        ("Билет 4. 1) Луна 2) Марс\nБилет 5\n1) Звёзды", [("4.1", "Луна"), ("4.2", "Марс"), ("5.1", "Звёзды")]),
        ("Ticket 1\nTides\nComets\nTicket 2\nStars", [("1.1", "Tides"), ("1.2", "Comets"), ("2.1", "Stars")]),
    ],
)
def test_shapes(text, expected):
    assert read(text) == expected


def test_a_capital_continues_a_full_line_and_heads_a_section_after_a_short_one():
    listed = read_list(
        "1. The three laws of motion that we owe to\nJohannes Kepler\n2. Tides\n"
        "The far sky\n1. Stars\nII. Light\n1. Rays"
    )

    assert [(each.section, each.number, each.text) for each in listed.questions] == [
        ("", "1", "The three laws of motion that we owe to Johannes Kepler"),
        ("", "2", "Tides"),
        ("The far sky", "1", "Stars"),
        ("II. Light", "1", "Rays"),
    ]


def test_what_is_not_a_question_is_handed_back():
    listed = read_list(
        "Кафедра астрономии\nЭкзаменационный билет № 1\n1. Луна.\nОтвет: спутник.\n   1. Светит.\n2. Марс.\n"
        "Зав. кафедрой ________\nБилет № 2\n1. Звёзды."
    )

    assert [each.number for each in listed.questions] == ["1.1", "1.2", "2.1"]
    assert listed.left_out == ["Кафедра астрономии", "Ответ: спутник.", "1. Светит.", "Зав. кафедрой ________"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n---\n", "no questions"),
        ("x" * (MOST_CHARACTERS + 1), "Characters in the list"),
        ("Why?\n" * (MOST_QUESTIONS + 1), "Questions in the list"),
        ("1. Tides\n2. Why\n" + "so\n" * LONGEST_QUESTION, "Question 2 has over"),
    ],
    ids=["empty", "long", "many", "long question"],
)
def test_refusals(text, reason):
    with pytest.raises(Problem, match=reason) as refused:
        read_list(text)
    assert refused.value.field == "text"
