"""The pieces of a course that a search can find: its cards, and the paragraphs of its lessons."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from app.course.course import Card, Chapter
from app.course.formulas import replace_formulas
from app.course.greek import GREEK
from app.course.lessons import replace_numbers, split_lesson
from app.course.word_forms import words_of
from app.locale import Language

QUESTION_WEIGHT = 8
SHORT_ANSWER_WEIGHT = 2
HEADING_WEIGHT = 2
OMITTED = "[…]"  # in place of a lesson's number, which would take running its calculator
# An address stops at the next bracket, or a text of `](` alone would be read to its end from each of them.
_MARKUP = re.compile(r"\]\([^()\n]*\)|\\([a-zA-Z]+)|^ */{3,} *\w*", re.MULTILINE)
_NAMED_FUNCTION = re.compile("ln|log|exp|det|min|max|cov|var|corr|se|rank|tr|sign|logit")
_HEADING = re.compile(r"^##+ +(.*)", re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|^ */{3,}.*$|^ *(?:[-*]|\d+\.) ", re.MULTILINE)
_SENTENCE_BREAK = re.compile(r"(?<=[.?!]) (?=[A-ZА-ЯЁ])")


@dataclass(frozen=True, slots=True)
class LessonParagraph:
    chapter: Chapter
    language: Language
    heading: str
    source: str


Passage = Card | LessonParagraph


def paragraphs_of(chapter: Chapter) -> Iterator[LessonParagraph]:
    for language, text in chapter.editions.items():
        prose = "\n\n".join(part for part in split_lesson(text.body) if isinstance(part, str))
        pieces = [text.title, *_HEADING.split(replace_numbers(prose, lambda _: OMITTED))]
        for heading, section in zip(pieces[::2], pieces[1::2], strict=True):
            for source in filter(str.strip, section.split("\n\n")):
                yield LessonParagraph(chapter, language, heading, source)


def weighted_words(passage: Passage) -> list[str]:
    """A word is repeated as many times as it counts. A card has the words of all its languages."""
    if isinstance(passage, LessonParagraph):
        return readable_words(passage.heading) * HEADING_WEIGHT + readable_words(passage.source)
    words: list[str] = []
    for text in passage.editions.values():
        short, _, rest = text.body.partition("///")
        answer = readable_words(short)
        asked = [*readable_words(text.title), *set(readable_words(text.blocks.get("names", "")))]
        key_points = readable_words(f"{text.blocks.get('gist', '')} {text.blocks.get('points', '')}")
        words += asked * QUESTION_WEIGHT + key_points + answer * SHORT_ANSWER_WEIGHT
        words += {*answer, *readable_words(f"///{rest}")}
    return words


def readable_words(source: str) -> list[str]:
    """What a reader sees of Markdown. `RSS_1` is both `rss1` and `rss`."""
    words = words_of(_MARKUP.sub(_as_read, source))
    return words + [letters for word in words if word[-1].isdigit() and (letters := word.rstrip("0123456789"))]


def _as_read(markup: re.Match[str]) -> str:
    command = markup[1] or ""
    if letter := GREEK.get(command.removeprefix("var").lower()):
        return f" {letter}"
    return f" {command} " if _NAMED_FUNCTION.fullmatch(command) else " "


def sentences_by_paragraph(source: str) -> list[list[str]]:
    """The running text of Markdown, without its displayed formulas, tables and figures."""
    inline = replace_formulas(source, lambda math: " … " if math.display else f"${math.tex}$")
    paragraphs = (" ".join(part.split()) for part in _PARAGRAPH_BREAK.split(inline))
    return [_SENTENCE_BREAK.split(part) for part in paragraphs if part and not part.startswith(("|", "!"))]
