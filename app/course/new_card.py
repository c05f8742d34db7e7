"""The text of a new card's file."""

import re
import unicodedata

SLUG_LENGTH = 36
_LATIN = "a b v g d e zh z i y k l m n o p r s t u f h ts ch sh sch _ y _ e yu ya e"
_FROM_CYRILLIC = str.maketrans(dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюяё", _LATIN.split(), strict=True)))


def slug(text: str) -> str:
    """The first words in lower-case Latin letters, fit for an id or a file name. It may be empty."""
    latin = unicodedata.normalize("NFKD", text.lower().translate(_FROM_CYRILLIC))
    words = "-".join(re.findall(r"[a-z0-9]+", re.sub(r"[_'\u0300-\u036f]", "", latin)))
    return words if len(words) <= SLUG_LENGTH else words[: SLUG_LENGTH + 1].rpartition("-")[0]


def card_file(card_id: str, question: str, answer: str, number: int | None = None) -> str:
    numbered = "" if number is None else f"number: {number}\n"
    return f"---\nid: {card_id}\n{numbered}---\n# {' '.join(question.split())}\n\n{answer.strip()}\n"
