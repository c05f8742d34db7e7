"""The symbols of a typed formula: how each is typeset, and the ways that people spell it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.course.greek import GREEK
from app.practice.checks.keyboard import to_keyboard

# Each turns a way of writing a symbol into another, and they add up.
_OTHER_WAYS = (
    (r"hat(?=.*\))", ""),  # cov(x,y) and se(β₂) for those with hats
    (r"^cov\((\w+),(\w+)\)", r"cov(\2,\1)"),
    (r"^var\(", "D("),
    (r"^E\(", "M("),
    (r"^ell", "lnL"),
    (r"^Σ(\w)\1$", r"Σ\1^2"),
    (r"^(\w+)\((\w-\d)\)$", r"\1\2"),  # y_t-1
)


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    tex: str
    is_list: bool = False

    @property
    def is_disguised(self) -> bool:
        """Whether its name could not be told from its look, as `b2` from β̂₂."""
        return self.tex != tex_by_rule(self.name)

    @property
    def look(self) -> str:
        return re.sub(r"[_\s]", "", to_keyboard(self.tex))

    def spellings(self, others: Sequence["Symbol"]) -> set[str]:
        """Its name, and its look with whatever brackets that has: `se(β̂₂)` is one symbol, and so is `se(b2)`."""
        looks = {self.look, *(self.look.replace(f"({other.look})", f"({other.name})") for other in others)}
        if re.search(r"_[it]$", self.tex):
            looks.add(self.look[:-1])
        for pattern, replacement in _OTHER_WAYS:
            looks |= {re.sub(pattern, replacement, look) for look in looks}
        return {self.name.replace("_", ""), *(look for look in looks if look[:1].isalpha())}

    def with_index_first(self, text: str) -> str:
        """`σ²ₓ` and `s^2_1` have the power before the index."""
        for written in (self.name, to_keyboard(self.tex).strip()):
            if parts := re.fullmatch(r"([A-Za-z]+)_? *([0-9]+|(?<=[_ ])[A-Za-z]+)", written):
                text = re.sub(rf"{parts[1]}(?:\^2_|\^\(2\)_?) ?{parts[2]}", f"{self.name}^(2)", text)
        return text


def pattern_of(spelling: str) -> str:
    """Underscores may be typed anywhere in a spelling, and spaces inside its brackets."""
    pattern, depth = "", 0
    for piece in re.findall(r"\^\d|.", spelling):
        gap = "[_ *]*" if depth else "_? ?" if piece == "(" else "_?"
        pattern += gap * bool(pattern) + (rf"\^(?:{piece[1]}|\({piece[1]}\))" if piece[1:] else re.escape(piece))
        depth += (piece == "(") - (piece == ")")
    # In `y_t-2y_t-1` the 2 is a factor.
    return pattern + r"(?! *[\w(*^]|[.,]\d)" * bool(re.search(r"-\d$", spelling))


def tex_by_rule(name: str) -> str:
    """`beta2` is β₂ and `s_x` is sₓ."""
    base, index = re.fullmatch(r"(.+?)(?:_|(?=\d)|$)(.*)", name).groups()  # type: ignore[union-attr]
    return _letters(base) + (f"_{{{','.join(map(_letters, index.split('_')))}}}" if index else "")


def _letters(word: str) -> str:
    if word in GREEK:
        return r"\varepsilon" if word == "epsilon" else f"\\{word}"
    return rf"\mathit{{{word}}}" if len(word) > 1 and word.isalpha() else word
