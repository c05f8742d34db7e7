"""Reading people's names from a pasted roster."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from app.services.accounts.spellings import REMARK, WORD

MOST_WORDS = 7

_NAME_HEADING = re.compile(
    r"(ф\W*и\W*о|фамилия|имя|отчество|студент(ы|а|ов)?|обучающ\w+|слушател\w+|полное|и"
    r"|(full|first|last|family|given|middle|sur) ?name|names?|students?)\b\W*"
)
_NOT_A_PERSON = re.compile(
    r"(список|групп[аы]|подгруппа|курс|итого|всего|преподаватель|куратор|декан|ведомость|журнал|факультет|кафедра"
    r"|дисциплина|семестр|дата|подпись|п/п|list|roster|group|class|course|total|instructor)\b"
)
_NUMBERING = re.compile(r"^(?:№? ?\d+ ?[.)]*(?=[^\W\d]|[\s-]|$)|[-–—•·*\uf0b7])[\s–—-]*")
_QUOTED_CELL = re.compile(r'(?:^|(?<=[\t;,]))"((?:[^"]|""){0,300})"(?=[\t;,]|$)', re.MULTILINE)


@dataclass(slots=True)
class Pasted:
    names: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # lines with words but no name


def read_names(text: str) -> Pasted:
    """One person a line, with or without numbers, a header and other columns. Namesakes stay as separate names."""
    text = "".join(sign for sign in unicodedata.normalize("NFC", text) if unicodedata.category(sign) != "Cf")
    text = _QUOTED_CELL.sub(lambda cell: " ".join(cell[1].replace(",", " ").split()), "\n".join(text.splitlines()))
    lines = [line for line in text.split("\n") if line.strip()]
    pasted, columns, width = Pasted(), list[int](), 0
    rows = [[" ".join(cell.split()) for cell in re.split("\t" if "\t" in line else "[;,|]", line)] for line in lines]
    top = next((place for place, cells in enumerate(rows) if _opens_the_list(cells)), 0)
    for place, (line, cells) in enumerate(zip(lines, rows, strict=True)):
        if headed := [column for column, cell in enumerate(cells) if _is_name_heading(cell)]:
            columns, width = sorted(headed, key=[_turn_of(cell) for cell in cells].__getitem__), len(cells)
            continue
        if len(cells) == width > 1 and not _is_doubled(cells):
            names = [_name_in(" ".join(cells[column] for column in columns))]
        else:
            names = _names_in_row(cells, is_run_on="\t" not in line and (len(lines) == 1 or len(cells) > 2))
        found = [name for name in names if name and (place >= top or _is_full_name(name))]
        if found and not _is_title(line):
            pasted.names += found
        elif WORD.search(line):
            pasted.skipped.append(" ".join(line.split()))
    return pasted


def _opens_the_list(cells: list[str]) -> bool:
    """With a header or the number 1. Above it, only what is plainly a name is one."""
    return any(map(_is_name_heading, cells)) or bool(re.match(r"1\b", cells[0]))


def _turn_of(heading: str) -> int:
    """A Russian name is listed surname first, whatever the order of its columns."""
    return {"фамилия": 0, "отчество": 2}.get(heading.casefold(), 1)


def _is_name_heading(cell: str) -> bool:
    cell = REMARK.sub("", cell).casefold().removeprefix("№").strip()
    return len(cell) > 1 and bool(_NAME_HEADING.match(cell)) and not _NAME_HEADING.sub("", cell).strip()


def _is_title(line: str) -> bool:
    words = _NUMBERING.sub("", line.strip()).casefold().removeprefix("№").strip()
    is_groups_code = re.fullmatch(r"[^\W\d]{1,6}[ -]?\d[\w/.-]*", words)
    return words.endswith(":") or bool(_NOT_A_PERSON.match(words) or is_groups_code)


def _is_doubled(cells: list[str]) -> bool:
    """To save paper, a list may run in two numbered columns."""
    return len(_numbered_names(cells)) > 1 and bool(_NUMBERING.fullmatch(cells[0]))


def _numbered_names(cells: list[str]) -> list[str]:
    pairs = pairwise(cells)
    return [cell for before, cell in pairs if re.fullmatch(r"\d{1,3}\.?", before) and _is_full_name(cell)]


def _names_in_row(cells: list[str], is_run_on: bool) -> list[str]:
    if _is_doubled(cells):
        return list(map(_name_in, _numbered_names(cells)))
    worded = [name for cell in cells if (name := _name_in(cell))]
    if not worded or (is_run_on and all(map(_is_full_name, worded))):
        return worded
    if " " in worded[0]:
        return worded[:1]
    # A surname, a first name and a patronymic in cells of their own.
    parts = list(takewhile(lambda cell: cell[0].isupper() == worded[0][0].isupper(), worded[:3]))
    return [" ".join(parts[:2] if len(parts) > 1 and " " in parts[1] else parts)]


def _is_full_name(cell: str) -> bool:
    words = WORD.findall(REMARK.sub("", cell))
    return len(words) > 1 and all(word[0].isupper() for word in words)


def _name_in(cell: str) -> str:
    """Up to the first number, address or dash. A remark in brackets stays: it may tell namesakes apart."""
    cell = _NUMBERING.sub("", cell.strip())
    words = list(takewhile(lambda word: WORD.match(word) and not re.search(r"[\d@:/]", word), cell.split()))
    remark = REMARK.match(" ".join(cell.split()[len(words) :]))
    return " ".join(words + ([remark[0]] if remark else [])) if 0 < len(words) <= MOST_WORDS else ""
