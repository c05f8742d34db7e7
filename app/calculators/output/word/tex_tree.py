"""A formula as nested groups, and about how wide it is set."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_TOKEN = re.compile(
    r"\\(?:text[a-z]*|operatorname\*?|mathrm|mbox)\{(?:\\.|[^\\{}])*\}|\\begin\{array\}\{[^}]*\}|\\(?:begin|end)\{[^}]*\}"
    r"|\\(?:left|right|middle)(?![a-z])\s*(?:\\[a-zA-Z]+|\\?.)|\{,\}|\\[a-zA-Z]+|\\.|\S",
    re.DOTALL,
)
# Word and LibreOffice would put a space after a decimal comma.
# As text, the number would stand flush left in LibreOffice's fractions and matrices.
_DECIMAL = re.compile(r"\\text\{(?:\\.|[^\\{}])*\}|\\[a-zA-Z]+|[\^_]\w|(\d+\{,\}\d+)")
_OPENS = re.compile(r"\{$|\\begin\{|\\left(?![a-z])")
_CLOSES = re.compile(r"\}$|\\end\{|\\right(?![a-z])")

SIGNS = frozenset([r"+", r"-", r"\pm", r"\mp", r"\cdot", r"\times"])
RELATIONS = frozenset("=<>") | {
    f"\\{name}" for name in ("approx", "le", "leq", "ge", "geq", "ne", "neq", "in", "notin", "sim", "to", "Rightarrow")
}
WIDE_SPACES = frozenset((r"\quad", r"\qquad"))
FRACTIONS = frozenset((r"\frac", r"\dfrac", r"\tfrac"))
SCRIPTS = frozenset("^_")
NEXT_ROW, NEXT_CELL = "\\\\", "&"
_ACCENTS = (r"\widehat", r"\hat", r"\overline", r"\bar", r"\widetilde", r"\tilde", r"\mathbf", r"\boldsymbol")
_WIDTHS = (
    dict.fromkeys(SIGNS | RELATIONS, 1.15)
    | dict.fromkeys(_ACCENTS, 0.0)
    | dict.fromkeys((",", ".", ";", "{,}", r"\,", r"\;", "\\ "), 0.35)
    | {r"\cdot": 0.7, r"\quad": 1.6, r"\qquad": 3.0, r"\sum": 1.6, r"\dots": 1.2, r"\cdots": 1.2, r"\sqrt": 1.0}
    | {f"\\{name}": 0.55 * len(name) for name in ("ln", "log", "exp", "max", "min", "se", "cov", "var", "corr")}
)


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """What stands between braces, a pair of brackets or the ends of an environment."""

    opening: str
    items: "Sequence[Item]"
    closing: str

    @property
    def is_grid(self) -> bool:
        return self.opening.startswith(r"\begin")


Item = str | Group


def parse(tex: str) -> list[Item]:
    def until_closed(tokens: Iterator[str]) -> tuple[list[Item], str]:
        items: list[Item] = []
        for token in tokens:
            if _CLOSES.match(token):
                return items, token
            items.append(Group(token, *until_closed(tokens)) if _OPENS.match(token) else token)
        return items, ""

    return until_closed(iter(_TOKEN.findall(_DECIMAL.sub(_as_one_word, tex))))[0]


def _as_one_word(found: re.Match[str]) -> str:
    return rf"\operatorname{{{found[1].replace('{,}', ',')}}}" if found[1] else found[0]


def written(items: Sequence[Item]) -> str:
    def of(item: Item) -> str:
        if isinstance(item, Group):
            return of(item.opening) + written(item.items) + of(item.closing)
        return item + " " if item.startswith("\\") and item[-1].isalpha() else item

    return "".join(map(of, items))


def split(items: Sequence[Item], separator: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if item == separator:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def cells_of(grid: Group) -> list[list[list[Item]]]:
    return [split(row, NEXT_CELL) for row in split(grid.items, NEXT_ROW)]


def column_widths(grid: Group) -> list[float]:
    rows = cells_of(grid)
    return [0.7 + max(width(row[at]) for row in rows if at < len(row)) for at in range(max(map(len, rows)))]


def width(items: Sequence[Item]) -> float:
    """In ems, on the generous side."""
    total, remaining = 0.0, iter(items)
    for item in remaining:
        if isinstance(item, Group):
            total += (sum(column_widths(item)) if item.is_grid else width(item.items)) + (item.opening != "{")
        elif item in FRACTIONS:
            total += 0.4 + max(width([next(remaining, "")]) for _ in range(2))
        elif item in SCRIPTS:
            total += 0.7 * width([next(remaining, "")])
        elif item.endswith("}") and item not in _WIDTHS:
            total += sum(0.75 if letter.isupper() else 0.53 for letter in item.partition("{")[2][:-1])
        else:
            total += _WIDTHS.get(item, 0.52 if item.isdigit() else 0.72)
    return total
