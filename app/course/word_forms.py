"""Splitting a text into words, and telling when two of them are forms of one word."""

import re
import threading
import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

SHORTEST_BASE = 2
SHORTEST_DERIVING_BASE = 6
# Endings are spelled without the soft sign, which is dropped from every word: «моделью», «деревьев».
CASE_ENDINGS = re.compile(r"[аеийоуыюя]|[ао]ю|[еиоы][еймх]|[ео]в|[ая](?:м|ми|х)|[иы]ми|[ео](?:го|му)|[ая]я|[еую]ю")
# These would cut into short words, as «ит» does into «пробит», so they come off long ones only.
VERB_AND_QUALITY_ENDINGS = re.compile(r"[еиюя]?т(?:ся)?|ост(?:[июя]|ей|ям|ями|ях)?")
LONGEST_ENDING = 6

_WORD = re.compile(r"[^\W_]+")
_SCRIPT_BEFORE_DIGIT = re.compile(r"[\^_](?<=[^\W\d_].)\{?(?=\d)")
_FLEETING_VOWEL = re.compile(r"(?<=[^аеиоуыэюя])[ое](?=[гклнрц]$)")
_ENGLISH = EnglishStemmer()
_stemming = threading.Lock()  # a stemmer keeps the word that it is working on


def words_of(text: str) -> list[str]:
    """`R²`, `R^2` and `R2` are all the word `r2`."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("ё", "е").replace("\u0301", "")
    plain = plain.replace("scedas", "skedas")  # textbooks spell it both ways
    return _WORD.findall(_SCRIPT_BEFORE_DIGIT.sub("", plain))


def are_forms(one: str, other: str) -> bool:
    return not bases_of(one).isdisjoint(bases_of(other))


def shared_start(word: str) -> str:
    """What every form of the word begins with. A base's last two letters may change: «ячеек», «ячейка»."""
    return word[: max(min(map(len, bases_of(word))) - 2, 1)]


@lru_cache(5000)
def bases_of(word: str) -> frozenset[str]:
    """All that the word could be without its ending.

    A Russian stemmer has to choose one, and takes «Паган» and «логит» for verbs but «Пагану» and «логита» for nouns.
    """
    if word.isascii():
        with _stemming:
            return frozenset([_ENGLISH.stemWord(word)])
    word = word.replace("ь", "")
    # As in «ошибок» and «ошибка», «ячеек» and «ячейка», «время» and «времени».
    bases = {word, _FLEETING_VOWEL.sub("", word), re.sub("(?<=[аео])е(?=[кн]$)", "й", word), re.sub("мя$", "мен", word)}
    for cut in range(max(len(word) - LONGEST_ENDING, SHORTEST_BASE), len(word)):
        base, ending = word[:cut], word[cut:]
        if CASE_ENDINGS.fullmatch(ending) or (
            cut >= SHORTEST_DERIVING_BASE and VERB_AND_QUALITY_ENDINGS.fullmatch(ending)
        ):
            bases.add(base)
    return frozenset(bases)
