"""Telling when two spellings are one person's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeVar

Key = TypeVar("Key")

COMMONEST = 50  # a word that more names share tells nobody apart

WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
REMARK = re.compile(r"\([^()]*\)")


def folded(name: str) -> str:
    return name.casefold().replace("ё", "е")


def pair_up(these: Mapping[Key, str], those: Mapping[int, str]) -> dict[Key, int]:
    """The same person on both sides: by the same words, or else by a shorter form that fits nobody else."""
    places = defaultdict(list)
    for place, name in those.items():
        places[_spelling(name)].append(place)
    pairs = {key: places[_spelling(name)].pop(0) for key, name in these.items() if places[_spelling(name)]}

    taken = set(pairs.values())
    left = {place: _words(name) for place, name in those.items() if place not in taken}
    by_word = defaultdict(set)
    for place, words in left.items():
        for word in words:
            by_word[word].add(place)

    def fitting(words: list[str]) -> Iterator[int]:
        telling = (by_word[word] for word in words if len(word) > 1 and len(by_word[word]) <= COMMONEST)
        return (place for place in set[int]().union(*telling) if _abbreviates(*sorted([words, left[place]], key=_size)))

    fits = {key: list(fitting(_words(name))) for key, name in these.items() if key not in pairs}
    wanted = Counter(place for found in fits.values() for place in found)
    return pairs | {key: found[0] for key, found in fits.items() if len(found) == 1 == wanted[found[0]]}


def _spelling(name: str) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"\w+", folded(name))))


def _words(name: str) -> list[str]:
    return WORD.findall(folded(REMARK.sub("", name)))


def _size(words: list[str]) -> tuple[int, int]:
    return len(words), len("".join(words))


def _abbreviates(short: list[str], full: list[str]) -> bool:
    """Each of its words, of which there are at least two, is one of the other's or an initial of it."""
    rest = list(full)
    for word in sorted(short, key=len, reverse=True):
        alike = [each for each in rest if each == word] or [each for each in rest if word == each[0] or each == word[0]]
        if not alike:
            return False
        rest.remove(alike[0])
    return len(short) > 1
