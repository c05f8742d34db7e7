"""The order of names in which “g2” precedes “g10”, whatever the letter case."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

ZERO = ord("0")
MOST_DIGITS = 20


def in_natural_order(words: Iterable[str]) -> tuple[str, ...]:
    listed = list(words)
    return tuple(listed[at] for at in natural_order(listed).tolist())


def natural_order(words: Sequence[str]) -> NDArray[np.intp]:
    """Their places, in that order. All are folded and padded as one text, since there may be one for each row."""
    text = "\n".join(words)
    if text.count("\n") >= len(words):
        text = "\n".join(word.replace("\n", " ") for word in words)
    # Taken as Latin-1, UTF-8 keeps the letters' order and is compared as plain memory.
    ranks = padded(text.casefold().replace("ё", "е").encode(errors="replace")).decode("latin-1").split("\n")
    places: Iterable[int] = range(len(words))
    if len(set(ranks)) < len(words):
        places = sorted(places, key=words.__getitem__)
    return np.array(sorted(places, key=ranks.__getitem__), np.intp)


def padded(text: bytes) -> bytes:
    """With zeros before each run of digits, to make all as long as the longest."""
    codes = np.frombuffer(text, np.uint8)
    edges = np.flatnonzero(np.diff(codes - ZERO < 10, prepend=False, append=False))
    starts, lengths = edges[::2], (edges[1::2] - edges[::2]).clip(max=MOST_DIGITS)
    return np.insert(codes, starts.repeat(lengths.max(initial=0) - lengths), ZERO).tobytes()
