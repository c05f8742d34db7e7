"""Keeping apart the cards whose answers give each other away. No card loses its day by it."""

from collections.abc import Collection, Mapping, Sequence

Twins = Mapping[str, Collection[str]]

CARDS_BETWEEN = 5


def new_twins_last(cards: Sequence[str], twins: Twins, seen: Collection[str], todays: Collection[str]) -> list[str]:
    """An unseen card yields its turn if its twin is one of `todays`, or is unseen and comes before it."""
    taken = set(todays)
    yielding: set[str] = set()
    for card in cards:
        if card not in seen:
            (yielding if taken.intersection(twins.get(card, ())) else taken).add(card)
    return sorted(cards, key=yielding.__contains__)


def apart(cards: Sequence[str], twins: Twins, answered: Sequence[str]) -> list[str]:
    """A card waits until `CARDS_BETWEEN` others have followed its twin, or no other is left."""
    waiting, asked = list(cards), list(answered)
    while waiting:
        recent = set(asked[-CARDS_BETWEEN:])
        free = next((place for place, card in enumerate(waiting) if recent.isdisjoint(twins.get(card, ()))), 0)
        asked.append(waiting.pop(free))
    return asked[len(answered) :]
