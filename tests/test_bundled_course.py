"""Every card's calculator and exercise, as a student gets them."""

import re

import pytest

from app.calculators.run import registry
from app.course.course import build_course
from app.locale import LANGUAGES
from app.paths import CONTENT
from app.services.content.course_folder import read_folder

COURSE = build_course(read_folder(CONTENT)[0])
WITH_EXERCISE = [card.id for card in COURSE.cards.values() if card.exercise]

pytestmark = pytest.mark.bundled_course


def unfinished(html):
    """TeX that did not convert, TeX outside a formula, and slots or placeholders left unfilled."""
    raw = re.findall(r'class="math[^>]*><code>([^<]*)', html)
    visible = re.sub(r"<(math|script|pre|textarea)\b.*?</\1>|<[^>]*>", " ", html, flags=re.S)
    return raw + re.findall(r"\$\S+|\\[a-zA-Z]{2,}|(?<!\w)@[a-z{]\w*|\{\{|\b(?:nan|None)\b", visible)


@pytest.mark.parametrize("chapter", COURSE.chapters)
def test_each_card_opens_a_calculator_on_a_chart_with_its_hint(chapter, client):
    for card in COURSE.chapters[chapter].cards:
        for language in LANGUAGES:
            page = client.get(f"/calc/{card.calculator}?card={card.id}&lang={language}").text
            results = page[page.index('data-part="results"') : page.index('data-part="more"')]

            assert card.text(language).blocks.get("hint"), card.id
            assert '<svg class="chart"' in results, card.id
            assert unfinished(page) == [], card.id
            if language == "en":
                assert re.findall(r"[а-яё]+", re.sub(r"<[^>]*>", "", results)) == [], card.id


@pytest.mark.parametrize("name", registry.names())
def test_every_section_is_fully_worded_in_both_languages(name, client):
    sections = list(registry.find(name).sections)
    cards = [card.id for card in COURSE.cards.values() if card.calculator == name]
    for turn, card_id in enumerate(["", "", *cards]):
        query = {"card": card_id, "open": sections, "lang": LANGUAGES[turn % 2]}
        page = client.get(f"/calc/{name}", query_string=query)

        assert page.status_code == 200, card_id
        assert unfinished(page.text) == [], card_id


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_exercise_and_its_solution_are_fully_worded(language, client):
    for card_id in WITH_EXERCISE:
        page = client.get(f"/exercises/{card_id}/7?lang={language}&give_up=")

        assert 'id="verdict"' in page.text, card_id
        assert unfinished(page.text) == [], card_id
