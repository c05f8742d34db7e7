"""Where in the lessons each card is taught."""

from functools import lru_cache
from typing import NamedTuple

from app.course.course import Course
from app.course.lessons import find_embeds
from app.locale import LANGUAGES, Language


class Place(NamedTuple):
    chapter: str
    anchor: str


@lru_cache(len(LANGUAGES))
def lesson_places(course: Course, language: Language) -> dict[str, Place]:
    """By card. `::teaches` comes before `::card`, and the card's own chapter before any other."""
    mentions = [
        ((embed.kind == "card", chapter.id != course.cards[name].chapter), name, Place(chapter.id, embed.anchor))
        for chapter in course.chapters.values()
        for _, embed in find_embeds(chapter.lesson(language))
        for name in embed.names
        if embed.kind in ("teaches", "card") and name in course.cards
    ]
    places: dict[str, Place] = {}
    for _, name, place in sorted(mentions, key=lambda mention: mention[0]):
        places.setdefault(name, place)
    return places
