import re
import time
from urllib.parse import quote

import pytest

from app.course.passages import readable_words


def found(client, query):
    return re.findall(r'<h2><a href="/cards/([\w-]+)"', client.get("/search", query_string={"q": query}).text)


@pytest.fixture
def searched(client, content, resync):
    card = "---\nid: {}\nnumber: {}\n---\n# {}\n\n{}\n"
    (content / "2-orbits" / "a.md").write_text(card.format("a", 71, "Что такое дисперсия?", "Несмещённая оценка."))
    (content / "2-orbits" / "b.md").write_text(
        card.format("b", 72, "Гаусс‐Марков", "Дисперсией ошибок. Studies. Homoskedastic.")
    )
    tests = r"Тест Бройша — Пагана, логит и пробит: $R^2$, $\chi^{2}$, $RSS_1$."
    (content / "2-orbits" / "c.md").write_text(card.format("c", 73, "Спирмен", tests))
    (content / "2-orbits" / "d.md").write_text(
        card.format("d", 74, "Пробы", "Пень, ячейка, уровень, число, время и $R$.")
    )
    lesson = "# Orbits\n\nIntro.\n\n## Half-way there\n\nAn aphelion is far off.\n\nComets.\n"
    (content / "2-orbits" / "index.md").write_text(lesson)
    resync()
    return client


@pytest.mark.parametrize(
    ("query", "cards"),
    [
        ("дисперсии", ["a", "b"]),
        ("НЕСМЕЩЕННЫЕ", ["a"]),
        ("оценок", ["a"]),
        ("ошибка дисперсия", ["b"]),
        ("гаусса-маркова", ["b"]),
        ("study", ["b"]),
        ("homoscedastic", ["b"]),
        ("orbits", ["kepler"]),
        ("диспер", ["a", "b"]),
        ("72", ["b"]),
        ("№ 71", ["a"]),
        ("вопрос №71", ["a"]),
        *((query, ["c"]) for query in ("Пагану", "Паган", "Спирменом", "логита", "пробит", "пробитом")),
        *((query, ["c"]) for query in ("R2", "R²", "R^2", "χ²", "RSS")),
        *((query, ["d"]) for query in ("пня", "ячеек", "уровнями", "чисел", "временем", "проба")),
        ("что такое ошибка", ["b"]),
        ("тест Чоу", []),
        ("тест ошибок", []),
        ("тест Бройша Пагана Годфри", ["c"]),
        ("frac", []),
        ("()[*", []),
    ],
)
def test_search_knows_word_forms_and_numbers(searched, query, cards):
    assert found(searched, query) == cards


def test_matches_are_marked_and_the_query_stays_text(searched):
    page = searched.get("/search", query_string={"q": '"><the>оценки'}).text

    assert "<mark>оценка</mark>" in page
    assert '"><the>' not in page


def test_a_term_that_the_course_lacks_is_named(searched):
    page = searched.get("/search?lang=en&q=тест Чоу").text

    assert "“чоу” is in none of the cards or lessons." in page
    assert f'href="/search?q={quote("тест")}"' in page


def test_a_lesson_is_found_by_a_paragraph_and_opens_at_its_heading(searched):
    page = searched.get("/search?q=aphelions").text

    assert 'href="/chapters/orbits#on-half-way-there"' in page
    assert '<h2 id="on-half-way-there">' in searched.get("/chapters/orbits").text
    assert "An <mark>aphelion</mark> is far off." in page
    assert "/chapters/orbits#" not in searched.get("/search?q=aphelion comets").text


@pytest.mark.parametrize("typed", ["72", "№72", " № 72. ", "#72", "No. 72"])
def test_the_number_box_takes_a_number_as_it_is_printed(searched, typed):
    assert searched.get("/cards", query_string={"number": typed}).location == "/cards/b"


def test_unclosed_links_take_no_longer_than_their_length():
    started = time.process_time()
    readable_words("](" * 200_000)
    assert time.process_time() - started < 2
