import re

import pytest


def found(client, query):
    return re.findall(r'<h2><a href="/cards/([\w-]+)"', client.get("/search", query_string={"q": query}).text)


@pytest.fixture
def searched(client, content, resync):
    card = "---\nid: {}\nnumber: {}\n---\n# {}\n\n{}\n"
    (content / "2-orbits" / "a.md").write_text(card.format("a", 71, "Что такое дисперсия?", "Несмещённая оценка."))
    (content / "2-orbits" / "b.md").write_text(card.format("b", 72, "Гаусс‐Марков", "Дисперсией ошибок. Studies."))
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
        ("orbits", ["kepler"]),
        ("диспер", ["a", "b"]),
        ("72", ["b"]),
        ("№ 71", ["a"]),
        ("frac", []),
        ("()[*", []),
    ],
)
def test_search_knows_word_forms_and_numbers(searched, query, cards):
    assert found(searched, query) == cards


def test_matches_are_marked_and_the_query_stays_text(searched):
    page = searched.get("/search", query_string={"q": '"><script>оценки'}).text

    assert "<mark>оценка</mark>" in page
    assert '"><script>' not in page
