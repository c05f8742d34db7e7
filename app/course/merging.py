"""Joining two edits of one text: by lines, and by sentences where both have changed a line."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Literal

# Nothing finer is merged: two changes to one sentence or formula can each be right, and wrong together.
_LINE = re.compile(r".*\n|.+")
_SENTENCE = re.compile(r".*?(?:[.!?] +|\n)|.+")
# What two unrelated additions may share: a fence, a formula's frame, or a lead-in such as “1.”, “т. е.” or “Example.”
_SCAFFOLDING = re.compile(r" *(?:///|```|\$*\\(?:begin|end)\{\w+\*?\}\$*$).*\n?|\S+ +")
_FENCE = re.compile(r"^ *(///(?: +\w)?|```|\$\$(?= *$))", re.MULTILINE)
_WORD = re.compile(r"\w+|\s+|.")
MOST_COMPARISONS = 1_000_000  # beyond it, all between the first and the last difference is one change


@dataclass(frozen=True, slots=True)
class Place:
    base: str
    ours: str
    theirs: str
    merged: str  # ours, in a clash
    is_clash: bool = False

    @property
    def key(self) -> str:
        return fingerprint(f"{self.base}\0{self.ours}\0{self.theirs}")


@dataclass(frozen=True, slots=True)
class Merge:
    places: list[Place]
    fixed_base: str | None = None  # where no later base would do

    @property
    def clashes(self) -> list[Place]:
        return [place for place in self.places if place.is_clash]

    @property
    def text(self) -> str:
        """With our side of each clash."""
        return self.taking("")

    def taking(self, key: str) -> str:
        """With their side of one clash."""
        return "".join(place.theirs if place.is_clash and place.key == key else place.merged for place in self.places)

    @property
    def base(self) -> str:
        """What `text` descends from: merging the two over it again finds the same clashes and nothing else."""
        if self.clashes and self.fixed_base is not None:
            return self.fixed_base
        return "".join(place.base if place.is_clash else place.theirs for place in self.places)


@dataclass(frozen=True, slots=True)
class _Change:
    start: int
    end: int
    new: Sequence[str]
    is_ours: bool = True


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def merge(base: str, ours: str, theirs: str, *, cautious: bool = False) -> Merge:
    """If `cautious`, or with no base, each of their changes that our text lacks is a clash."""
    if not base and not theirs:
        return Merge([Place("", ours, "", ours)])
    if base and not cautious:
        result = Merge(list(_places(base, ours, theirs, False, _LINE)))
        if _adds_up(base, ours, theirs, result) and (not result.clashes or _is_steady(result, theirs)):
            return result
    if base:
        result = Merge(list(_places(base, ours, theirs, True, _LINE)), fixed_base=base)
        if _adds_up(base, ours, theirs, result):
            return result
    return Merge(list(_places(ours, ours, theirs, True, _LINE)), fixed_base=base)


def _adds_up(base: str, ours: str, theirs: str, result: Merge) -> bool:
    """A move is found as a deletion and an insertion, which may double a sentence, lose it or bring it back."""
    if _fences_pair(ours) and _fences_pair(theirs) and not _fences_pair(result.text):
        return False  # fences look alike, so a change to one block was taken for a change to another
    counts = [Counter(_sentences(text)) for text in (base, ours, theirs, result.text)]
    disputed = {each for clash in result.clashes for side in (clash.ours, clash.theirs) for each in _sentences(side)}
    scaffolding = set(
        map(str.strip, filter(_SCAFFOLDING.fullmatch, _SENTENCE.findall(ours) + _SENTENCE.findall(theirs)))
    )

    def is_right(sentence: str) -> bool:
        was, our, their, merged = (count[sentence] for count in counts)
        if was > 1 and was not in (our, their):
            return True  # each side may have meant another of its copies
        if sentence in scaffolding and merged == our + their - was:
            return True
        return merged == (their if our == was else our) or (sentence in disputed and merged == our)

    return all(map(is_right, filter(_has_words, set().union(*counts))))


def _fences_pair(text: str) -> bool:
    awaited: list[str] = []
    for fence in _FENCE.findall(text):
        if awaited[-1:] == [fence]:
            awaited.pop()
        elif fence == "///":
            return False
        else:
            awaited.append(fence[:3])
    return not awaited


def _sentences(text: str) -> Iterator[str]:
    return map(str.strip, _SENTENCE.findall(text))


def _is_steady(result: Merge, theirs: str) -> bool:
    """Lines that were moved may pair off otherwise at the next merge, and a clash would then vanish unseen."""
    again = Merge(list(_places(result.base, result.text, theirs, False, _LINE)))
    return (again.text, again.base, len(again.clashes)) == (result.text, result.base, len(result.clashes))


Marked = list[tuple[Literal["same", "removed", "added"], str]]


def differences(before: str, after: str) -> list[Marked]:
    """Each run of changed lines, with the words that went and came."""
    lines = _LINE.findall(before)
    return [
        marked_words("".join(lines[change.start : change.end]), "".join(change.new))
        for change in _changes(lines, _LINE.findall(after))
    ]


def marked_words(before: str, after: str) -> Marked:
    words, position = _WORD.findall(before), 0
    marked: Marked = []
    for change in _in_phrases(words, _changes(words, _WORD.findall(after))):
        marked.append(("same", "".join(words[position : change.start])))
        marked += [("removed", "".join(words[change.start : change.end])), ("added", "".join(change.new))]
        position = change.end
    marked.append(("same", "".join(words[position:])))
    return [piece for piece in marked if piece[1]]


def _in_phrases(words: Sequence[str], changes: Iterable[_Change]) -> list[_Change]:
    """Changes with only a space between them read better as one."""
    phrases: list[_Change] = []
    for change in changes:
        if phrases and words[phrases[-1].end : change.start] == [" "]:
            last = phrases.pop()
            phrases.append(_Change(last.start, change.end, [*last.new, " ", *change.new]))
        else:
            phrases.append(change)
    return phrases


def _places(base: str, ours: str, theirs: str, cautious: bool, piece: re.Pattern[str]) -> Iterator[Place]:
    pieces, position = piece.findall(base), 0
    changes = [*_changes(pieces, piece.findall(ours)), *_changes(pieces, piece.findall(theirs), is_ours=False)]
    for group in _grouped([part for change in changes for part in _piece_by_piece(change)], pieces):
        start, end = group[0].start, max(change.end for change in group)
        yield _untouched(pieces[position:start])
        position = end
        old = "".join(pieces[start:end])
        our, their = (
            _applied(pieces, start, end, [change for change in group if change.is_ours is side])
            for side in (True, False)
        )
        if their in (old, our) or _extends(our, their, end - start, piece):
            yield Place(old, our, their, our)
        elif not cautious and (our == old or _extends(their, our, end - start, piece)):
            yield Place(old, our, their, their)
        elif piece is _LINE and our != old:
            yield from _places(old, our, their, cautious, _SENTENCE)
        else:
            yield Place(old, our, their, our, is_clash=True)
    yield _untouched(pieces[position:])


def _extends(longer: str, shorter: str, replaced: int, piece: re.Pattern[str]) -> bool:
    """Both made one change, which deleted nothing, and one side wrote more beside it."""
    more, less = piece.findall(longer), piece.findall(shorter)
    return len(less) >= max(replaced, 1) and less in (more[: len(less)], more[-len(less) :])


def _piece_by_piece(change: _Change) -> list[_Change]:
    if len(change.new) != change.end - change.start or len(change.new) ** 2 > MOST_COMPARISONS:
        return [change]
    return [_Change(at, at + 1, [new], change.is_ours) for at, new in enumerate(change.new, change.start)]


def _has_words(piece: str) -> bool:
    return any(map(str.isalnum, piece))


def _untouched(pieces: Sequence[str]) -> Place:
    text = "".join(pieces)
    return Place(text, text, text, text)


def _changes(old: Sequence[str], new: Sequence[str], is_ours: bool = True) -> Iterator[_Change]:
    head = _alike_at_start(old, new)
    tail = _alike_at_start(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > MOST_COMPARISONS:
        yield _Change(head, head + len(old), new, is_ours)
        return
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield _Change(head + start, head + end, new[first:last], is_ours)


def _alike_at_start(these: Sequence[str], those: Sequence[str]) -> int:
    unlike = (index for index, (this, that) in enumerate(zip(these, those, strict=False)) if this != that)
    return next(unlike, min(len(these), len(those)))


def _grouped(changes: list[_Change], pieces: Sequence[str]) -> list[list[_Change]]:
    """Among blank lines, fences and other pieces that recur, where a change lies is a guess.

    So two changes are apart only if a landmark, a piece with words that occurs once, stands between them or is all
    that one of them rewrites."""
    counts = Counter(pieces)
    landmarks_before = [0, *accumulate(counts[piece] == 1 and _has_words(piece) for piece in pieces)]

    def is_pinned(change: _Change) -> bool:
        landmarks = landmarks_before[change.end] - landmarks_before[change.start]
        return landmarks == change.end - change.start == len(change.new) == 1

    def meet(earlier: _Change, later: _Change) -> bool:
        if later.start < earlier.end or earlier.start == later.end:
            return True
        if earlier.is_ours == later.is_ours or landmarks_before[later.start] > landmarks_before[earlier.end]:
            return False
        is_shared = any(piece.strip() for piece in set(earlier.new) & set(later.new))
        return is_shared or not (is_pinned(earlier) or is_pinned(later))

    groups: list[list[_Change]] = []
    for change in sorted(changes, key=lambda change: (change.start, change.end)):
        if groups and any(meet(earlier, change) for earlier in groups[-1]):
            groups[-1].append(change)
        else:
            groups.append([change])
    return groups


def _applied(pieces: Sequence[str], start: int, end: int, changes: list[_Change]) -> str:
    result: list[str] = []
    for change in changes:
        result += [*pieces[start : change.start], *change.new]
        start = change.end
    return "".join([*result, *pieces[start:end]])
