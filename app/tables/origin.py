"""What a file knows that its cells do not say. It is the first line of the table's text, and so travels with it."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from app.tables.problems import LISTED, first_few
from app.text import Text

PREFIX = "#source "


class Origin(BaseModel):
    """`variables` come from a statistical package, and `semicolons` is text that the grid has rewritten with tabs.

    `hidden` lists rows, and `uncalculated` and `merged` list cells. `labels` name each column's codes.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: Literal["text", "sheet", "variables", "semicolons"] = "text"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    hidden: tuple[int, ...] = ()
    uncalculated: tuple[str, ...] = ()
    merged: tuple[str, ...] = ()
    labels: dict[str, dict[float, str]] = {}

    @property
    def is_converted(self) -> bool:
        """Whether the file held its numbers as numbers, so that their decimal points are ours."""
        return self.kind in ("sheet", "variables")

    @property
    def line(self) -> str:
        return "" if self.kind == "text" else f"{PREFIX}{self.model_dump_json(exclude_defaults=True)}\n"

    def remarks(self, sheet_was_chosen: bool) -> Iterator[Text]:
        if len(self.sheets) > 1 and not sheet_was_chosen:
            note = Text("Sheet “@sheet” was read. The workbook has: @sheets.")
            yield note(sheet=self.sheet, sheets=first_few(self.sheets))
        if self.hidden:
            note = Text(
                "Rows that are hidden or filtered out in the sheet were read too: @lines. "
                "To use only the visible ones, copy and paste them."
            )
            yield note(lines=first_few(self.hidden))
        if self.uncalculated:
            note = Text(
                "Formulas saved without their values count as gaps: @cells. "
                "Open the file in a spreadsheet, recalculate it and save it again."
            )
            yield note(cells=first_few(self.uncalculated))
        if self.merged:
            yield Text("A merged cell counts for each cell that it covers: @cells.")(cells=first_few(self.merged))


# One more than a remark lists, so that it can end in an ellipsis.
MOST_PLACES = LISTED + 1


def split_origin(text: str) -> tuple[Origin, str]:
    """A first line that only looks like ours stays in the text, where it is reported as a title."""
    if text.startswith(PREFIX):
        line, _, rest = text.partition("\n")
        try:
            return Origin.model_validate_json(line.removeprefix(PREFIX)), rest
        except ValidationError:
            pass
    return Origin(), text
