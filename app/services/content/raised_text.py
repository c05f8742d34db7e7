"""A cell's raised and lowered letters as plain text. Were their height dropped, 10² would become 102."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from app.tables import ods

Run = tuple[str, str | None]
"""Part of a cell, and `superscript` or `subscript` if it is off the line."""
_SCRIPTS = {
    "superscript": ("^", str.maketrans("0123456789+-−=()iknT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁱᵏⁿᵀ")),
    "subscript": ("_", str.maketrans("0123456789+-−=()ijkntx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ᵢⱼₖₙₜₓ")),
}
_ODS_SPACES = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}


def of_xlsx(rich_text: Iterable[Any]) -> str:
    from openpyxl.utils.escape import unescape  # large, and rarely needed

    def height(run: Any) -> str | None:
        return None if isinstance(run, str) or run.font is None else run.font.vertAlign

    return _written((unescape(str(run)), height(run)) for run in rich_text)


def _written(runs: Iterable[Run]) -> str:
    """A change of font may cut one power into several runs."""
    joined = (("".join(text for text, _ in alike), script) for script, alike in groupby(runs, itemgetter(1)))
    return "".join(_in_script(text, script) if script in _SCRIPTS else text for text, script in joined)


def _in_script(text: str, script: str) -> str:
    sign, letters = _SCRIPTS[script]
    inner = text.strip()
    has_letters = all(ord(each) in letters for each in inner)
    return text.replace(inner, inner.translate(letters) if has_letters else f"{sign}({inner})")


class RaisedScan(ods.SheetScan):
    """The cells of an ODS sheet that have such letters."""

    def __init__(self, sheet: str) -> None:
        super().__init__(sheet)
        self.style = ""
        self.scripts: dict[str, str | None] = {}  # by the style's name
        self.cells: list[tuple[range, range, list[Run]]] = []
        self.runs: list[Run] = []
        self.open: list[str | None] = []  # the script of each paragraph and span that the parser is inside
        self.parser.buffer_text = True
        self.parser.EndElementHandler, self.parser.CharacterDataHandler = self.element_end, self.text

    def texts(self) -> Iterator[tuple[range, range, str]]:
        for rows, columns, runs in self.cells:
            if any(script for _, script in runs):
                yield rows, columns, _written(runs).strip()

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        super().element(tag, attributes)
        if tag == "style:style":
            self.style = attributes.get("style:name", "")
        elif position := attributes.get("style:text-position"):
            script = "subscript" if position.startswith(("sub", "-")) else "superscript"
            self.scripts[self.style] = None if position.startswith("0") else script
        elif tag == "text:span":
            around = self.open[-1] if self.open else None
            self.open.append(self.scripts.get(attributes.get("text:style-name", ""), around))
        elif tag == "text:p":
            self.open.append(None)
            self.text("\n")
        elif tag in _ODS_SPACES:
            self.text(_ODS_SPACES[tag])

    def text(self, text: str) -> None:
        if self.open:
            self.runs.append((text, self.open[-1]))

    def element_end(self, tag: str) -> None:
        if tag in ("text:p", "text:span"):
            self.open.pop()
        elif tag == "office:annotation":  # a comment, which comes before the cell's own text
            self.runs.clear()

    def cell(self, attributes: dict[str, str]) -> None:
        left, self.runs = self.column, []
        super().cell(attributes)
        if self.markup is self.sheets.get(self.sheet) and attributes.get("office:value-type") == "string":
            self.cells.append((self.rows, range(left, self.column), self.runs))
