"""Brings the catalogues into step with the code and the templates.

python -m scripts.messages        adds new strings, drops unused ones, and lists what is left to translate
python -m scripts.messages de     also starts a catalogue for a new language
"""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from app.locale import FOLDER

ROOT = Path(__file__).parents[1]
# These pass on a string that was a literal where it was written.
RELAYS = ("app/text.py", "app/web/core/templating.py")
SLOT = re.compile(r"@\{?([a-zA-Z]\w*)", re.ASCII)
HEADER = """\
# Statcards' interface. `make messages` keeps the entries in step with the code.
# Keep each @slot, and the dollars around each formula."""


class Call(NamedTuple):
    """`Text(...)`, `t(...)` or `counted(...)`. An argument that is not a literal is None."""

    name: str
    line: int
    arguments: Sequence[str | None]
    keywords: dict[str, str | None]


def python_calls(source: str) -> Iterator[Call]:
    def literal(node: ast.expr) -> str | None:
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ("Text", "counted"):
            keywords = {keyword.arg or "": literal(keyword.value) for keyword in node.keywords}
            yield Call(node.func.id, node.lineno, [literal(argument) for argument in node.args], keywords)


def template_calls(source: str) -> Iterator[Call]:
    def literal(node: nodes.Node) -> str | None:
        return node.value if isinstance(node, nodes.Const) else None

    for node in Environment().parse(source).find_all(nodes.Call):
        if isinstance(node.node, nodes.Name) and node.node.name in ("t", "counted"):
            keywords = {keyword.key: literal(keyword.value) for keyword in node.kwargs}
            yield Call(node.node.name, node.lineno, [literal(argument) for argument in node.args], keywords)


def extract(root: Path = ROOT) -> Catalog:
    """Every interface string, in the order of the files that use it."""
    used = Catalog()
    for path in sorted([*root.glob("app/**/*.py"), *root.glob("templates/**/*.*")]):
        name = path.relative_to(root).as_posix()
        calls = (python_calls if path.suffix == ".py" else template_calls)(path.read_text(encoding="utf-8"))
        for call in sorted(calls, key=lambda call: call.line):
            words = call.arguments[1:] if call.name == "counted" else call.arguments
            if name in RELAYS and not all(words):
                continue
            if len(words) != 1 + (call.name == "counted") or not all([*words, call.keywords.get("context", True)]):
                raise ValueError(f"{name}:{call.line}: {call.name}() takes its English and its context as literals")
            key = tuple(words) if call.name == "counted" else words[0]
            used.add(key, context=call.keywords.get("context"), locations=[(name, None)])
    return used


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def entries(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id]


def faults(catalogue: Catalog, used: Catalog) -> Iterator[str]:
    """Entries that are missing, stale, or unlike their English in slots or formulas."""
    for source in entries(used):
        entry = catalogue.get(source.id, source.context)
        if entry is None or entry.id != source.id or entry.fuzzy or not all(_forms(entry.string)):
            yield f"missing: {source.id!r} in {source.locations[0][0]}"
        elif any(_skeleton(form) != _skeleton(_forms(source.id)[-1]) for form in _forms(entry.string)):
            yield f"mismatched: {source.id!r} and {entry.string!r}"
    yield from (f"stale: {entry.id!r}" for entry in entries(catalogue) if not used.get(entry.id, entry.context))


def _forms(string: str | Sequence[str] | None) -> Sequence[str]:
    return [string or ""] if isinstance(string, str | None) else string


def _skeleton(text: str) -> tuple[set[str], int, int]:
    """What a translation must keep: the slots, whole formulas, and balanced braces."""
    signs = Counter(text)
    return set(SLOT.findall(text)), signs["$"] % 2, signs["{"] - signs["}"]


def updated(path: Path, used: Catalog) -> Catalog:
    old = read(path) if path.exists() else Catalog()
    new = Catalog(path.stem)
    for source in entries(used):
        kept = old.get(source.id, source.context) or Message(source.id)
        entry = new.add(source.id, kept.string, source.locations, (), (), kept.user_comments, context=source.context)
        entry.flags = kept.flags & {"fuzzy"}  # Babel takes "95% interval" for a format string
    return new


def write(path: Path, catalogue: Catalog) -> None:
    """With only the headers that are read, so that the file changes when its entries do and not otherwise."""
    headers = [pair for pair in catalogue.mime_headers if pair[0] in ("Language", "Plural-Forms", "Content-Type")]
    quoted = "".join(f'"{name}: {value}\\n"\n' for name, value in headers)
    with path.open("wb") as file:
        file.write(f'{HEADER}\nmsgid ""\nmsgstr ""\n{quoted}\n'.encode())
        write_po(file, catalogue, width=0, omit_header=True, include_lineno=False)


def main(new_languages: Sequence[str]) -> int:
    used, left = extract(), []
    for path in sorted({*FOLDER.glob("*.po"), *(FOLDER / f"{language}.po" for language in new_languages)}):
        write(path, updated(path, used))
        left += [f"{path.name}: {fault}" for fault in faults(read(path), used)]
    print("\n".join(left) or "The catalogues are complete.")
    return bool(left)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
