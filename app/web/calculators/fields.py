"""From the fields of a form or an address to the calculator's page that they describe."""

from collections.abc import Mapping

from flask import g
from werkzeug.datastructures import FileStorage, MultiDict

from app.calculators.page.carry_over import Submission, stamped_name
from app.calculators.page.handover import hand_over
from app.calculators.page.workbench import Workbench
from app.calculators.run import datasets, registry
from app.calculators.run.parsing import TABLE_FIELDS, RawFields, parse_read_options
from app.calculators.run.presets import Preset
from app.calculators.run.request import TableText
from app.problems import Problem
from app.services.errors import NotFound
from app.tables.as_text import as_text
from app.text import Text
from app.web.calculators.view import Upload, View
from app.web.core.context import course

EXPRESSION = ":expression"


def view_of(name: str, fields: MultiDict[str, str], file: FileStorage | None = None) -> View:
    if name not in registry.names():
        raise NotFound
    card, lesson = course().cards.get(fields.get("card", "")), course().chapters.get(fields.get("lesson", ""))
    declared: Mapping[str, object] | None = card.preset if card else None
    origin = {"card": card.id} if card else {}
    if lesson:
        origin = {"lesson": lesson.id, "preset": fields.get("preset", "")}
        declared = course().preset(lesson, origin["preset"])
    if not declared or declared.get("calculator") != name:
        declared, origin, card = {"calculator": name}, {}, None
    changes = _changes(fields)
    upload = None
    if file:
        changes, upload = _with_upload(changes, file)
    opened = fields.getlist("open")
    notes: list[Text] = []
    if (sender := fields.get("calculator", name)) != name and sender in registry.names():
        changes, notes = hand_over(changes, registry.find(sender), registry.find(name))
        opened = []
    sent = Submission.of(Preset.of(declared), changes, fields.get("was"))
    bench = Workbench(sent, datasets.stored(course().data_files), g.language, opened)
    bench.notes += notes
    return View(bench, origin, card, embedded=bool(origin) and "embedded" in fields, upload=upload)


def raw_fields(fields: MultiDict[str, str]) -> dict[str, object]:
    """Any input may be a list, but the data and most of its options have one value: the last that is filled in."""
    raw: dict[str, object] = {}
    for key, values in fields.lists():
        if key in TABLE_FIELDS and key != "as_text":
            raw[key] = next(filter(None, reversed(values)), "")
        else:
            raw[key] = values
    return raw


def _changes(fields: MultiDict[str, str]) -> RawFields:
    changes = raw_fields(fields)
    for key in fields:
        if key.endswith(EXPRESSION) and fields[key].strip():
            changes[key.removesuffix(EXPRESSION)] = fields[key]
    # A table pasted while the list still shows the page's data set is meant to replace it.
    untouched = changes.get("data", "") in ("", stamped_name(fields.get("was", "")))
    if untouched and fields.get("table", "").strip():
        changes["data"] = TableText(fields["table"])
    elif not changes.get("data"):
        changes.pop("data", None)
    return changes


def _with_upload(changes: RawFields, file: FileStorage) -> tuple[RawFields, Upload]:
    """Puts the file's text in place of the data. A file that cannot be read leaves the old data alone."""
    try:
        text, reading = as_text(file.read(), parse_read_options(changes).value)
    except Problem as problem:
        return changes, Upload(file.filename or "", problem=problem)
    return {**changes, "data": TableText(text or "\n"), "moved": ""}, Upload(file.filename or "", reading)
