"""Distinct variants of an exercise or a check, each as a Moodle question."""

import math
import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from itertools import cycle, islice
from typing import TypeVar
from xml.etree.ElementTree import Element

import numpy as np

from app.calculators.framework.notation import to_tex
from app.course.checks import Check, Option
from app.course.course import Card, Course
from app.locale import Language
from app.practice.checks.formula import Values, key_of
from app.practice.checks.reading import Exhibit, draw_exhibit
from app.practice.marking import AnswerKey, Key
from app.practice.wording import fill
from app.services.exports.moodle import questions
from app.services.exports.moodle.content import Content
from app.services.exports.moodle.items import Item
from app.services.exports.moodle.questions import Blank, Choice
from app.services.study.exercises import SEEDS, Task, draw_task
from app.text import Text

REPEATS_IN_A_ROW = 50  # after which a question is taken to have no more variants
GIVEN_DIGITS, ASKED_DIGITS = 6, 3

Drawn = TypeVar("Drawn")


def private_seed() -> int:
    """Above every seed that an address can hold, too large to search for, and kept nowhere."""
    return SEEDS + secrets.randbits(128)


def variants_of(course: Course, item: Item, count: int, language: Language) -> Iterator[Element]:
    """Fewer than `count` if it has no more. Raises a `Problem` if it cannot be drawn."""
    if not item.check:
        return islice(_exercises(course, item.card, item.card.language_for(language)), count)
    write = {"choice": _choice, "order": _order, "formula": _formulas, "reading": _readings}[item.check.kind]
    return islice(write(course, item.card, item.check, item.check.language_for(language)), count)


def _distinct(draw: Callable[[int], Drawn], look: Callable[[Drawn], str]) -> Iterator[Drawn]:
    seen: set[str] = set()
    repeats = 0
    while repeats < REPEATS_IN_A_ROW:
        drawn = draw(private_seed())
        repeats = repeats + 1 if (appearance := look(drawn)) in seen else 0
        if not repeats:
            seen.add(appearance)
            yield drawn


def _exercises(course: Course, card: Card, language: Language) -> Iterator[Element]:
    def look(task: Task) -> str:
        return fill(
            task.exercise, "\n".join([card.block("exercise", language), *card.labels(language).values()]), language
        )

    for task in _distinct(lambda seed: draw_task(card, seed, course.data_files), look):
        content, feedback = Content(course, language), partial(task.slip_html, language=language)
        blanks = [
            Blank(_label(task.label_html(name, language), key, language), key, feedback)
            for name, key in task.exercise.keys.items()
        ]
        text = task.wording_html(language) + _how_to_type(language)
        solution = content.sections(task.exercise.solution) + task.written_solution_html(language)
        if task.exercise.spec.answers:
            yield questions.cloze(content, text, blanks, solution)
        else:
            yield questions.numerical(content, text, blanks[0], solution)


def _label(html: str, key: AnswerKey, language: Language) -> str:
    unit = key.unit_shown(language)
    return f"{html or _said(Text('Answer'), language)}{', ' if unit else ''}{unit} ({_said(key.precision, language)})"


def _how_to_type(language: Language) -> str:
    return f"<p><small>{_said(Text('Type a number alone, with no unit, such as -1.5.'), language)}</small></p>"


def _formulas(course: Course, card: Card, check: Check, language: Language) -> Iterator[Element]:
    """Moodle cannot tell that two formulas are equal, so it is asked for the formula's value."""
    key, text = key_of(check), check.editions[language]

    def given(draw: Values) -> str:
        values = [(symbol, to_tex(draw[symbol.name], language, GIVEN_DIGITS)) for symbol in key.symbols]
        return "\n".join(f"- ${symbol.tex}={f'({tex})' if symbol.is_list else tex}$" for symbol, tex in values)

    for draw in _distinct(lambda seed: key.draw(np.random.default_rng(seed)), given):
        exact = float(key.value(draw))
        as_shown = float(key.value({name: _as_given(value) for name, value in draw.items()}))
        size = math.floor(math.log10(abs(exact))) if abs(exact) > 1e-9 else 0
        decimals = min(max(ASKED_DIGITS - 1 - size, 2), 6)
        answer = AnswerKey(Key(exact, as_shown if math.isfinite(as_shown) else exact), {}, decimals, None)
        task = Text("In place of the formula, type its value for these numbers. You may not need them all.")
        wording = card.html(f"{text.prompt}\n\n{task.say(language)}\n\n{given(draw)}", language)
        result = to_tex(answer.rounded(exact), language, 15)
        solution = card.html(f"$${key.tex(key.formula, language)}\\approx {result}$$\n\n{text.explanation}", language)
        blank = Blank(_label("", answer, language), answer)
        yield questions.numerical(Content(course, language), wording + _how_to_type(language), blank, solution)


def _as_given(value: float | list[float]) -> float | list[float]:
    if isinstance(value, list):
        return np.array([_as_given(each) for each in value]).tolist()
    return float(round(value)) if abs(value) >= 10**GIVEN_DIGITS else float(f"{value:.{GIVEN_DIGITS}g}")


def _readings(course: Course, card: Card, check: Check, language: Language) -> Iterator[Element]:
    """The options take turns at being right. The drawings are new, since the site shows its own with their keys."""
    text = check.editions[language]
    turns = islice(cycle(range(len(text.options))), secrets.randbelow(len(text.options)), None)

    def draw(seed: int) -> tuple[int, Exhibit]:
        right = next(turns)
        return right, draw_exhibit(check, right, seed, course.data_files)

    for right, exhibit in _distinct(draw, lambda drawn: repr(drawn[1].drawing.drawn)):
        content, filled = Content(course, language), partial(fill, exhibit.drawing, language=language)
        options = [Option(filled(option.text), filled(option.explanation)) for option in text.options]
        wording = card.html(filled(text.prompt), language) + content.sections([exhibit.shown])
        yield _one_of(content, card, wording, options, right, language)


def _choice(course: Course, card: Card, check: Check, language: Language) -> Iterator[Element]:
    text = check.editions[language]
    wording = card.html(text.prompt, language)
    yield _one_of(Content(course, language), card, wording, text.options, text.right or 0, language)


def _one_of(
    content: Content, card: Card, wording: str, options: Sequence[Option], right: int, language: Language
) -> Element:
    """The right option's explanation is the solution, which everyone sees."""
    explanations = [card.html(option.explanation, language) for option in options]
    choices = [
        Choice(card.line_html(option.text, language), "" if place == right else explanations[place], place == right)
        for place, option in enumerate(options)
    ]
    return questions.multichoice(content, wording, choices, explanations[right])


def _order(course: Course, card: Card, check: Check, language: Language) -> Iterator[Element]:
    """Each step is matched with its place: Moodle's own type for ordering is too recent to count on."""
    text = check.editions[language]
    steps = [card.line_html(step.text, language) for step in text.options]
    pairs = [(step, Text("Step @n")(n=place).say(language)) for place, step in enumerate(steps, 1)]
    explained = (card.html(f"{step.text} {step.explanation}", language) for step in text.options)
    solution = f"<ol>{''.join(f'<li>{step}</li>' for step in explained)}</ol>"
    yield questions.matching(Content(course, language), card.html(text.prompt, language), pairs, solution)


def _said(text: Text, language: Language) -> str:
    return escape(text.say(language))
