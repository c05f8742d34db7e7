"""One Markdown file: front matter, a heading, a body, and the named blocks that are lifted out of the body."""

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache

from app.course.checks import CheckText, parse_check
from app.course.faults import BrokenFile, line_at
from app.course.formulas import prose_only
from app.course.front_matter import FrontMatter, parse_front_matter
from app.text import Text

SINGLE_BLOCKS = ("gist", "points", "cue", "sheet", "names", "hint", "exercise", "solution", "correction")
LIFTED_BLOCKS = (*SINGLE_BLOCKS, "slip", "answer", "check")
SHOWN_BLOCKS = ("details", "mistake")
CACHED_DOCUMENTS = 10_000

_FRONT_MATTER = re.compile(r"\s*---\n(.*?)^---$", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"\s*#[^\S\n]+(\S.*)")
_BLOCK_MARK = re.compile(r"^[ \t]*(/{3,}) *(?:([\w-]+) *(?:\|(.*))?)?$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Document:
    path: str
    front_matter: FrontMatter
    source: str  # the whole file with its front matter blanked, so positions give true line numbers
    title: str
    body: str
    blocks: dict[str, str]  # those of SINGLE_BLOCKS
    slips: dict[str, str]
    labels: dict[str, str]  # of an exercise's answers
    checks: dict[str, CheckText]
    block_lines: dict[str, int]  # where the text of `hint` or of `slip | name` starts

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)


def decode(path: str, content: bytes) -> str:
    """The text with no BOM, CRLF or trailing spaces, so that an editor's habits change nothing."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        reason = Text("not UTF-8: save the file in that encoding")
        raise BrokenFile(path, content.count(b"\n", 0, error.start) + 1, reason) from None
    return "\n".join(line.rstrip() for line in text.splitlines()).rstrip() + "\n"


@lru_cache(CACHED_DOCUMENTS)
def parse_document(path: str, content: bytes) -> Document:
    source = decode(path, content)
    front_matter = FrontMatter(path, {}, {})
    if front := _FRONT_MATTER.match(source):
        front_matter = parse_front_matter(path, front[1], line_at(source, front.start(1)))
        source = "\n" * front[0].count("\n") + source[front.end() :]
    elif source.lstrip().startswith("---"):
        raise BrokenFile(path, 1, Text("the front matter has no closing `---`"))
    heading = _HEADING.match(source)
    if not heading:
        reason = Text("the text must open with a `# ` heading")
        raise BrokenFile(path, line_at(source.rstrip(), len(source) - len(source.lstrip())), reason)
    return Document(path, front_matter, source, heading[1], *_lift_blocks(path, source, heading.end()))


def _lift_blocks(
    path: str, source: str, start: int
) -> tuple[str, dict[str, str], dict[str, str], dict[str, str], dict[str, CheckText], dict[str, int]]:
    def fault(mark: re.Match[str], reason: Text) -> BrokenFile:
        known = SHOWN_BLOCKS + LIFTED_BLOCKS
        return BrokenFile(path, line_at(source, mark.start()), reason(name=mark[2] or "", fence=mark[1], known=known))

    body: list[str] = []
    blocks: dict[str, str] = {}
    slips: dict[str, str] = {}
    labels: dict[str, str] = {}
    checks: dict[str, CheckText] = {}
    lines: dict[str, int] = {}
    opened: list[re.Match[str]] = []
    for mark in _BLOCK_MARK.finditer(prose_only(source), start):
        if mark[2]:
            if mark[2] not in SHOWN_BLOCKS + LIFTED_BLOCKS:
                raise fault(mark, Text("unknown block `@name`; known: @known"))
            if opened and (mark[2] in LIFTED_BLOCKS or any(outer[1] == mark[1] for outer in opened)):
                raise fault(opened[-1], _UNCLOSED)
            opened.append(mark)
        elif not opened or opened[-1][1] != mark[1]:
            raise fault(mark, Text("`@fence` closes no block"))
        elif (opening := opened.pop())[2] in LIFTED_BLOCKS:
            kind, text = opening[2], source[opening.end() : mark.start()].strip()
            name = kind if kind in SINGLE_BLOCKS else (opening[3] or "").strip()
            lifted = {"slip": slips, "answer": labels}.get(kind, blocks)
            if not name or name in (checks if kind == "check" else lifted):
                raise fault(opening, Text("block `@name` is repeated or unnamed"))
            if kind == "check":
                checks[name] = parse_check(path, line_at(source, opening.start()), name, text)
            else:
                lifted[name] = text
                lines[name if lifted is blocks else f"{kind} | {name}"] = line_at(
                    source, source.index(text, opening.end())
                )
            body.append(source[start : opening.start()].strip("\n"))
            start = mark.end()
    if opened:
        raise fault(opened[-1], _UNCLOSED)
    return "\n\n".join(filter(None, [*body, source[start:].strip("\n")])), blocks, slips, labels, checks, lines


_UNCLOSED = Text("block `@name` is not closed with `@fence` (a block inside another takes one more slash)")
