"""The file: a category for each exercise or check, and its variants."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import unescape
from io import BytesIO
from typing import IO

from app.course.course import Course
from app.locale import Language
from app.problems import Problem, Refusal
from app.services.exports.moodle import questions
from app.services.exports.moodle.items import Item, Order
from app.services.exports.moodle.variants import variants_of
from app.text import Text

MOST_MEGABYTES = 50  # in one download


@dataclass(slots=True)
class Written:
    questions: int = 0
    short: dict[str, int] = field(default_factory=dict)  # how many variants an item has, if fewer than were asked for
    left_out: dict[str, Text] = field(default_factory=dict)  # and why


def write_bank(out: IO[bytes], course: Course, items: Iterable[Item], variants: int, language: Language) -> Written:
    """Only one item's questions are in memory at a time."""
    language = language if language in course.languages else course.languages[0]
    written = Written()
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
    for item in items:
        wanted = item.questions(variants)
        try:
            if obstacle := item.obstacle:
                raise Refusal(obstacle)
            drawn = list(variants_of(course, item, wanted, language))
        except Problem as problem:
            written.left_out[item.id] = problem.message
            continue
        written.questions += len(drawn)
        if len(drawn) < wanted:
            written.short[item.id] = len(drawn)
        path = _path(course, item, language)
        out.write(questions.written(questions.category(path, _description(item, len(drawn), wanted).say(language))))
        for number, question in enumerate(drawn, 1):
            out.write(questions.written(questions.named(question, f"{path[-1]} {number}/{len(drawn)}")))
    out.write(b"</quiz>\n")
    return written


def download(course: Course, order: Order) -> BytesIO:
    """A download can carry no warning, so it has all that was ticked or is refused."""
    file = BytesIO()

    def while_there_is_room() -> Iterable[Item]:
        for item in order.items(course):
            yield item
            if file.tell() > MOST_MEGABYTES * 10**6:
                reason = Text("The file would be over @limit MB. Tick less, or ask for fewer variants.")
                raise Refusal(reason(limit=MOST_MEGABYTES), "item")

    written = write_bank(file, course, while_there_is_room(), order.variants, order.language or course.languages[0])
    for name, reason in written.left_out.items():
        raise Refusal(Text("“@name” cannot be set. @reason")(name=name, reason=reason), "item")
    file.seek(0)
    return file


def _path(course: Course, item: Item, language: Language) -> list[str]:
    """The id keeps apart two cards with one question, and the language two courses with one title."""
    chapter = course.chapters[item.card.chapter]
    mark = "" if language == course.languages[0] else f" ({language})"
    return [
        course.title.say(language) + mark,
        f"{chapter.number:02} {_words(chapter.title_html(language))}",
        f"{item.kind.say(language)}: {_words(item.card.title_html(language))} [{item.id}]",
    ]


def _words(html: str) -> str:
    """Moodle's lists of categories typeset nothing, so a formula leaves its letters and digits."""
    return unicodedata.normalize("NFKC", unescape(re.sub("<[^>]*>", "", html)))


def _description(item: Item, count: int, wanted: int) -> Text:
    if item.group == "fixed":
        return Text("Anyone who studies the card on the site can see this answer.")
    if count < wanted:
        return Text("Variants: @n of the @wanted asked for. No other numbers came up.")(n=count, wanted=wanted)
    return Text("Variants: @n.")(n=count)
