"""A write-up as the browser keeps it: requests and typed words, and never a computed number."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.problems import OverLimit, Refusal
from app.text import Text

MOST_ENTRIES = 150
MOST_MODELS = 10
LONGEST_TITLE = 200
MOST_TYPED = 500_000
MOST_CHARACTERS_READ = 100_000_000

Fields = dict[str, list[str]]
Title = Annotated[str, Field(max_length=LONGEST_TITLE)]


class _Kept(BaseModel):
    """The browser's own notes, such as which edit of a table this is, pass through."""

    model_config = ConfigDict(frozen=True, defer_build=True, extra="allow")


class HeldTable(_Kept):
    """Held once, however many excerpts use it. `reading` has the options without which its text means nothing."""

    text: str
    reading: Fields = {}


class Excerpt(_Kept):
    """A calculator's form, and one of its sections. For a pinned model, the section names the estimator."""

    calculator: str
    fields: Fields
    table: str | None = None
    section: str

    @property
    def calculation(self) -> str:
        """The same for all the sections of one calculation."""
        return repr((self.calculator, sorted(self.fields.items()), self.table))


class Entry(_Kept):
    """An excerpt, a table of models, or else the student's text."""

    id: str
    title: Title = ""
    text: str = ""
    excerpt: Excerpt | None = None
    models: list[Excerpt] = []

    @property
    def excerpts(self) -> list[Excerpt]:
        return [self.excerpt] if self.excerpt else self.models


class Outline(_Kept):
    title: Title = ""
    entries: list[Entry] = []
    pins: list[Excerpt] = []
    tables: dict[str, HeldTable] = {}

    @classmethod
    def read(cls, written: str) -> "Outline":
        try:
            outline = cls.model_validate_json(written)
        except ValidationError:
            raise Refusal(Text("The report could not be read. Reload the page and try again.")) from None
        outline._refuse_outsize()
        return outline

    def _refuse_outsize(self) -> None:
        asked = {excerpt.calculation: excerpt.table for entry in self.entries for excerpt in entry.excerpts}
        characters = sum(len(self.tables[table].text) for table in asked.values() if table in self.tables)
        models = max(map(len, [self.pins, *(entry.models for entry in self.entries)]))
        for what, found, limit in (
            (Text("Models in a table"), models, MOST_MODELS),
            (Text("Parts of a report"), len(self.entries), MOST_ENTRIES),
            (Text("Characters of text in a report"), sum(len(entry.text) for entry in self.entries), MOST_TYPED),
            (Text("Different calculations in a report"), len(asked), MOST_ENTRIES),
            (Text("Characters of data, counted once for each calculation"), characters, MOST_CHARACTERS_READ),
        ):
            if found > limit:
                raise OverLimit(what=what, found=found, limit=limit)
