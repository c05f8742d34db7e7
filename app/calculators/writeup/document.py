"""Results under numbered headings, as a Word document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from app.calculators.framework import Block, Data, Note
from app.calculators.framework.calculator import Outcome
from app.calculators.output import word
from app.calculators.run.calculation import Calculation
from app.calculators.run.datasets import Source
from app.calculators.writeup.conditions import Conditions, conditions
from app.locale import Language
from app.problems import Problem
from app.text import Text

FAILED = Text("This could not be calculated. @reason")


@dataclass(frozen=True, slots=True)
class Part:
    """One heading and what stands under it. `conditions` tell what was calculated, and on which data."""

    title: Text | str
    blocks: Sequence[Block | word.Paragraph] = ()
    problem: Problem | None = None
    conditions: Conditions | None = None


def of_parts(title: Text | str, parts: Iterable[Part], language: Language) -> bytes:
    return word.write([*([word.Heading(title, 0)] if title else []), *_contents(parts)], language)


def of_calculation(calculation: Calculation, source: Source, outcomes: Iterable[Outcome], language: Language) -> bytes:
    stated = conditions(calculation, source, language)
    shown = (each for each in outcomes if each.problem or not all(isinstance(block, Data) for block in each.blocks))
    parts = [Part(each.section.title, each.blocks, each.problem, stated) for each in shown]
    return of_parts(calculation.calculator.title, parts, language)


def _contents(parts: Iterable[Part]) -> Iterator[word.Content]:
    """Conditions are stated again only when they change."""
    number, stated = 0, None
    for part in parts:
        if part.title:
            number += 1
            yield word.Heading(part.title, number=number)
        if part.conditions:
            yield from map(Note, part.conditions.paragraphs(stated))
            stated = part.conditions
        yield from part.blocks
        if part.problem:
            yield Note(FAILED(reason=part.problem.message))
