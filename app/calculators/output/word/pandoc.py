"""Pandoc, fed its own syntax tree. Nothing is parsed as markup on the way, so any text stays text."""

import json
import logging
import re
import subprocess
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Node = dict[str, Any]

API_VERSION = [1, 23]
MOST_SECONDS = 120
NO_ATTRIBUTES: list[Any] = ["", [], []]
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

log = logging.getLogger(__name__)


def node(kind: str, *contents: object) -> Node:
    return {"t": kind, "c": contents[0] if len(contents) == 1 else contents} if contents else {"t": kind}


def words(text: str) -> Node:
    return node("Str", NOT_IN_XML.sub(" ", text))


def math(tex: str, display: bool = False) -> Node:
    return node("Math", node("DisplayMath" if display else "InlineMath"), NOT_IN_XML.sub(" ", tex))


def styled(style: str, inlines: Iterable[Node]) -> Node:
    """A paragraph in one of the styles of `look`."""
    return node("Div", ["", [], [["custom-style", style]]], [node("Para", list(inlines))])


def run(*arguments: str, given: bytes = b"", seconds: int = MOST_SECONDS) -> bytes:
    """The sandbox lets pandoc read no file that is not named here, and reach no address."""
    program = str(files("pypandoc") / "files" / "pandoc")
    done = subprocess.run(
        [program, "--sandbox", *arguments], input=given, capture_output=True, timeout=seconds, check=True
    )
    # Its warnings quote the formula, which can hold a student's words.
    if failures := done.stderr.count(b"Could not convert TeX math"):
        log.error("bug in a Word document: %d formulas were left as TeX", failures)
    return done.stdout


def to_docx(blocks: Sequence[Node], language: str, reference: bytes) -> bytes:
    tree = {"pandoc-api-version": API_VERSION, "meta": {"lang": node("MetaString", language)}, "blocks": blocks}
    with TemporaryDirectory() as folder:
        (path := Path(folder, "reference.docx")).write_bytes(reference)
        options = "--from=json", "--to=docx", "--output=-", f"--reference-doc={path}"
        return run(*options, given=json.dumps(tree).encode())
