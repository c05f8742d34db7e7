"""TeX that both Word and LibreOffice set whole. LibreOffice wraps no equation, and prints ¿ for a sign that lacks an
operand or a bracket that lacks its pair."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from app.calculators.output.word.tex_tree import (
    FRACTIONS,
    NEXT_CELL,
    NEXT_ROW,
    RELATIONS,
    SCRIPTS,
    SIGNS,
    WIDE_SPACES,
    Group,
    Item,
    cells_of,
    column_widths,
    parse,
    width,
    written,
)

NOTHING = "\\text{\u200b}"
OPERATORS = SIGNS | RELATIONS | {"/"}
CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", "|": "|", r"\|": r"\|", r"\lvert": r"\rvert", r"\lfloor": r"\rfloor"}
BRACKETS = {*CLOSERS, *CLOSERS.values()}
AS_WORDS = {
    **{r"\mid": " | ", r"\|": "‖", r"\lvert": "|", r"\rvert": "|", r"\lfloor": "⌊", r"\rfloor": "⌋"},
    **{"*": "*", r"\sup": "sup", r"\inf": "inf"},
}
WIDE_SPACE = "\\text{\u2003}"
SPACES = WIDE_SPACES | {r"\,", r"\;", "\\ ", r"\!"}
_SPACE_AFTER_SIGN = re.compile(r"(?<=\\[#$%&_{}]) ")  # in text, where pandoc would drop it
_SIZE = re.compile(r"\\[bB]igg?[lr]?|\\displaystyle")


def inline(tex: str, macros: Mapping[str, str]) -> str:
    return _finished(_paired(parse(tex)), macros)


def lines(tex: str, macros: Mapping[str, str], room: float) -> list[str]:
    """The formula in lines of at most `room` ems. The sign at a break stands on both of its sides."""
    return [_finished(line, macros) for line in _wrapped(_paired(parse(tex)), room)]


def _finished(items: Sequence[Item], macros: Mapping[str, str]) -> str:
    tex = _SPACE_AFTER_SIGN.sub("\u200b ", written(_with_operands(items)))
    return "".join(_definition(name, body) for name, body in _used(tex, macros).items()) + tex


def _used(tex: str, macros: Mapping[str, str]) -> dict[str, str]:
    used: dict[str, str] = {}
    waiting = [tex]
    while waiting:
        for name in re.findall(r"\\([a-zA-Z]+)", waiting.pop()):
            if name in macros and name not in used:
                used[name] = macros[name]
                waiting.append(macros[name])
    return used


def _definition(name: str, body: str) -> str:
    count = max(re.findall(r"#([1-9])", body), default="0")
    return rf"\newcommand{{\{name}}}[{count}]{{{body}}}"


def _paired(items: Sequence[Item]) -> list[Item]:
    """Brackets become groups, which grow with their contents. One that has no pair becomes a letter."""
    done: list[Item] = []
    opened: list[int] = []
    for item in items:
        if isinstance(item, Group):
            if item.items or done[-1:] in (["^"], ["_"]):
                done.append(replace(item, items=_paired(item.items)))
        elif opened and item == CLOSERS[str(done[opened[-1]])]:
            start = opened.pop()
            done[start:] = [Group(rf"\left{done[start]}", done[start + 1 :], rf"\right{item}")]
        elif not _SIZE.fullmatch(item):
            if item in (NEXT_ROW, NEXT_CELL):
                opened.clear()
            elif item in CLOSERS:
                opened.append(len(done))
            done.append(item)
    return [rf"\text{{{AS_WORDS.get(str(item), item)}}}" if _is_lone(item) else item for item in done]


def _is_lone(item: Item) -> bool:
    return item in BRACKETS or item in AS_WORDS


def _with_operands(items: Sequence[Item]) -> list[Item]:
    done: list[Item] = []
    last = NEXT_ROW
    for item in [*items, NEXT_ROW]:
        token = item if isinstance(item, str) else ""
        is_first, is_end = last in (NEXT_ROW, NEXT_CELL), token in (NEXT_ROW, NEXT_CELL)
        needs_left = token in SCRIPTS or token in OPERATORS - {"-", "+"}
        if last in SCRIPTS and token in OPERATORS:
            item, token = Group("{", [NOTHING, item, NOTHING], "}"), ""
        elif ((is_first or last in OPERATORS) and needs_left) or (last in OPERATORS and is_end):
            done.append(NOTHING)
        if isinstance(item, Group):
            item = replace(item, items=_with_operands(item.items))
        done.append(WIDE_SPACE if token in WIDE_SPACES else item)
        last = last if token in SPACES else token
    return done[:-1]


def _wrapped(items: Sequence[Item], room: float) -> list[list[Item]]:
    """Breaks at relations and wide spaces, and at other signs only in a part that is too long by itself."""
    room -= width(["="])
    rows: list[list[Item]] = [[]]
    for part in _cut(items, RELATIONS | WIDE_SPACES):
        for piece in [part] if width(part) <= room else _pieces(part, room):
            if rows[-1] and width([*rows[-1], *piece]) > room:
                rows[-1] += piece[:1] if piece[0] in SIGNS | RELATIONS else []
                rows.append(piece[1:] if piece[0] in WIDE_SPACES else piece)
            else:
                rows[-1] += piece
    return rows


def _cut(items: Sequence[Item], before: frozenset[str]) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        last = parts[-1][-1] if parts[-1] else "="
        if item in before and last not in OPERATORS and last not in SCRIPTS:
            parts.append([])
        parts[-1].append(item)
    return parts


def _pieces(part: Sequence[Item], room: float) -> Iterator[list[Item]]:
    for term in _cut(part, SIGNS - {r"\cdot", r"\times"} | {"\\ "}):
        for factor in [term] if width(term) <= room else _cut(term, SIGNS):
            yield from [factor] if width(factor) <= room else _narrowed(factor, room)


def _narrowed(factor: list[Item], room: float) -> Iterator[list[Item]]:
    """Wraps inside fractions, roots and brackets, and lets matrices go on in the next line."""
    piece: list[Item] = []
    for item in factor:
        if isinstance(item, str):
            piece.append(item)
        elif item.is_grid:
            for at, columns in enumerate(_in_columns(item, room - 3)):
                if at or any(isinstance(each, Group) and each.is_grid for each in piece):
                    yield piece
                    piece = []
                piece.append(columns)
        else:
            is_below = len(piece) > 1 and piece[-2] in FRACTIONS
            piece.append(_stacked(item, max(room - width(piece[:-2] if is_below else piece) - 2, room / 3)))
    yield piece


def _stacked(group: Group, room: float) -> Group:
    if width(group.items) <= room:
        return group
    rows = [item for row in _wrapped(group.items, room) for item in (NEXT_ROW, *row)]
    return replace(group, items=[Group(r"\begin{matrix}", rows[1:], r"\end{matrix}")])


def _in_columns(grid: Group, room: float) -> Iterator[Group]:
    """Dots stand where a matrix is cut."""
    widths, start = column_widths(grid), 0
    while start < len(widths):
        end = len(widths)
        while end > start + 1 and sum(widths[start:end]) + 2 * (start > 0) + 2 * (end < len(widths)) > room:
            end -= 1
        items: list[Item] = []
        for row in cells_of(grid):
            cells: list[list[Item]] = [[r"\cdots"]] * (start > 0)
            cells += row[start:end] + [[r"\cdots"]] * (end < len(widths))
            items += [NEXT_ROW, *[item for cell in cells for item in (NEXT_CELL, *cell)][1:]]
        yield replace(grid, items=items[1:])
        start = end
