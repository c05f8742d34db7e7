"""What one line of a list is by its own look: numbered, a bullet, a ticket's head, a heading, or just words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["numbered", "bullet", "ticket", "heading", "words"]

_NUMBER = r"[0-9]{1,4}(?:\.[0-9]{1,3}){0,2}"
_SIGN = r"(?:№|#|no\b\.?|n(?= ?[0-9])) ?"
_NAMED = re.compile(rf"(?:(?:вопрос|question|q) ?(?:{_SIGN})?|{_SIGN})({_NUMBER})(?![^\W_]) ?([.):–—-]?)", re.I)
_PUNCTUATED = re.compile(rf"[(\[]?({_NUMBER}[a-dа-в]?)(?:\.?([)\]])| ?(\.)(?![0-9])|(:)(?![0-9])| ?([–—-]) )")
_BARE = re.compile(rf"(?!0)({_NUMBER})(?:$| (?=[A-ZА-ЯЁ«\"“]))")
_TICKET = re.compile(rf"(?:\w+ )?(?:билет|ticket) ?(?:{_SIGN})?([0-9]{{1,3}})\b ?[.):–—-]?", re.I)
_BULLET = re.compile(r"[•·▪◦●\uf0b7] ?|[-–—*+] |[a-zа-я]\) ")
_HEADING = re.compile(
    r"(?i:раздел|тема|часть|модуль|блок|глава|лекция|section|part|topic|chapter|module|unit|week|lecture)"
    r" (?:№ ?)?(?:[0-9]+|[IVX]+|[A-ZА-Я])\b|[IVX]+[.)] "
)
_HASHES = re.compile(r"#+ (?![0-9]+ )")
_INNER_NUMBER = re.compile(r" (?:(?:Вопрос|Question) )?([0-9]{1,3})([.)]) ?(?=[A-ZА-ЯЁ])")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\ufeff\ud800-\udfff]|^\s*\*\*|\*\*(?=\s|$)")


@dataclass(frozen=True, slots=True)
class Line:
    place: int  # from 1
    whole: str
    kind: Kind
    text: str  # without its number or bullet
    indent: int
    after_blank: bool
    number: str = ""
    sign: str = ""  # what follows the number


def lines_of(text: str) -> Iterator[Line]:
    """Those that are not blank. Questions that run on in one line come as a line each."""
    after_blank = False
    for place, raw in enumerate(text.splitlines(), 1):
        spaced = _INVISIBLE.sub("", raw).expandtabs(4)
        whole = " ".join(spaced.split())
        is_blank = not any(map(str.isalnum, whole))
        if not is_blank:
            indent = len(spaced) - len(spaced.lstrip())
            yield from _parted(_recognised(Line(place, whole, "words", whole, indent, after_blank)))
        after_blank = is_blank


def is_number(typed: str) -> bool:
    """Whether a line that opens with it is read as a question with that number."""
    found = _PUNCTUATED.match(f"{typed}. ")
    return bool(found and found[1] == typed)


def _recognised(line: Line) -> Line:
    hashes = _HASHES.match(line.whole)
    text = line.whole[hashes.end() if hashes else 0 :]
    if found := _TICKET.match(text):
        return replace(line, kind="ticket", number=found[1], text=text[found.end() :].strip())
    if found := _NAMED.match(text) or _PUNCTUATED.match(text) or _BARE.match(text):
        sign = next(filter(None, found.groups()[1:]), "")
        return replace(line, kind="numbered", number=found[1], sign=sign, text=text[found.end() :].strip())
    if hashes or _HEADING.match(text):
        return replace(line, kind="heading", text=text)
    if found := _BULLET.match(text):
        return replace(line, kind="bullet", text=text[found.end() :])
    return line


def _parted(line: Line) -> Iterator[Line]:
    if line.kind == "ticket" and line.text:
        yield replace(line, text="", whole=line.whole.removesuffix(line.text).strip())
        line = _recognised(Line(line.place, line.text, "words", line.text, line.indent, False))
    text, start = line.text, 0
    for found in _INNER_NUMBER.finditer(text) if line.kind == "numbered" and line.number.isdigit() else ():
        # “AR of order 2. Its roots” also has a number and a capital, so the sentence before must have ended.
        has_ended = found[2] == ")" or text[found.start() - 1] in ".?!;"
        if has_ended and int(found[1]) == int(line.number) + 1 and found[2] == line.sign:
            yield replace(line, text=text[start : found.start()], whole=text[start : found.start()])
            line, start = replace(line, number=found[1], after_blank=False), found.end()
    yield replace(line, text=text[start:], whole=text[start:]) if start else line
