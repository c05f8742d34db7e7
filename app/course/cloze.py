"""Anki's cloze deletions, `{{c1::answer::hint}}`, as questions and answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_MARK = re.compile(r"(\{\{c[0-9]{1,3}(?:,[0-9]{1,3})*::|\}\}|::)")
MOST_DELETIONS = 100


@dataclass(slots=True)
class _Deletion:
    is_asked: bool
    hint: str | None = None


def cloze_cards(text: str, emphasis: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """A card for each number: the text with that number's deletions blanked, and the text in full."""
    pieces = _MARK.split(text)
    numbers = sorted({number for mark in pieces[1::2] for number in _numbers(mark)})
    return (_card(pieces, number, emphasis) for number in numbers[:MOST_DELETIONS])


def _numbers(mark: str) -> list[int]:
    return list(map(int, re.findall("[0-9]+", mark)))


def _card(pieces: list[str], number: int, emphasis: tuple[str, str]) -> tuple[str, str]:
    question, answer = [], []
    opened: list[_Deletion] = []
    hiding = 0  # how many of the open deletions are asked
    for place, piece in enumerate(pieces):
        if place % 2 and piece.startswith("{{"):
            opened.append(_Deletion(number in _numbers(piece)))
            hiding += opened[-1].is_asked
            answer.append(emphasis[0] if opened[-1].is_asked else "")
        elif opened and piece == "}}":
            deletion = opened.pop()
            hiding -= deletion.is_asked
            if deletion.is_asked:
                answer.append(emphasis[1])
                question.append("" if hiding else f"[{deletion.hint or '...'}]")
        elif opened and opened[-1].hint is not None:
            opened[-1].hint += piece
        elif opened and piece == "::":
            opened[-1].hint = ""
        else:
            answer.append(piece)
            question.append("" if hiding else piece)
    return "".join(question), "".join(answer)
