"""Which cards answer a question.

A card fits as far as it dwells on the question's terms, is named for them, and has a label (its title or one of its
names) that the question says. Rare terms count most, and one that the course lacks counts against every card.
"""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from app.course.course import Card, Course
from app.course.lists.terms import is_aspect, proper_names, spellings_near, terms_of
from app.course.points import list_items

Scores = NDArray[np.float64]

# The shares and thresholds were fitted together, on labelled exam lists.
TEXT_SHARE, NAMED_SHARE, LABEL_SHARE = 0.47, 0.2, 0.33
BEST_PART_BONUS, HEAD_BONUS = 0.18, 0.06
FITS, EASED_BY_LENGTH, RAISED_IF_STRANGE = 0.55, 0.14, 0.12
FITS_A_PART = 0.74
IS_NAMED = 0.8
STANDS_ALONE = 0.5  # the size of a part that has a subject of its own
WORTH_OFFERING = 0.15
HALF_DWELT_ON = 2  # mentions in a card's text
MENTION_COMMONNESS = 0.3  # as against 1 for a card that is named for the term
USUAL_SUGGESTIONS, MOST_SUGGESTIONS = 3, 6
MOST_PARTS = 12

_PART_BREAK = re.compile(r"[.?!;:](?:\s|$)|[,()]| (?:и|and) ")
_TITLE_BREAK = re.compile(r"[?.:] | и (?=как|что|чем|поч|заче|когда|о ч|от ч|в ч|на ч)|,? and (?=wh|how)")


@dataclass(frozen=True, slots=True)
class Suggestion:
    cards: list[str]
    """Best first; empty when the course has nothing on the subject."""
    chosen: list[str]
    """Those that answer the question together: the best, and one for each further part of it."""


@dataclass(frozen=True, slots=True)
class _Fit:
    """Of some lists of terms, a row each, to every card. Each measure is from 0 to 1."""

    size: Scores
    """A list's rarities together."""
    dwelt_on: Scores
    named: Scores
    label: Scores

    @property
    def scores(self) -> Scores:
        return TEXT_SHARE * self.dwelt_on + NAMED_SHARE * self.named + LABEL_SHARE * self.label

    @property
    def is_labelled(self) -> NDArray[np.bool_]:
        """Enough to tick a card for a part of a question, however short its text."""
        return (self.named + self.label) / 2 >= FITS_A_PART


class Matcher:
    """Every language's edition counts, as in search."""

    def __init__(self, course: Course) -> None:
        self.ids = list(course.cards)
        cards = list(enumerate(course.cards.values()))
        labels = [(place, terms) for place, card in cards for terms in _labels(card) if terms]
        self.label_cards = np.array([place for place, _ in labels], int)
        labelled, mentions = defaultdict(list), defaultdict[str, dict[int, int]](dict)
        for label, (_, terms) in enumerate(labels):
            for term in terms:
                labelled[term].append(label)
        for place, card in cards:
            for term, count in Counter(terms_of(_text(card))).items():
                mentions[term][place] = count
        self.rarity: dict[str, float] = {}
        # What a term adds, and where, to a row that holds each card's dwelling, each card's naming, and each label.
        self.places: dict[str, NDArray[np.intp]] = {}
        self.weights: dict[str, Scores] = {}
        for term in {*labelled, *mentions}:
            counts, own = mentions[term], labelled.get(term, [])
            named = {labels[label][0] for label in own}
            commonness = len(named) + MENTION_COMMONNESS * len(counts.keys() - named)
            self.rarity[term] = rarity = 1 - math.log(1 + commonness, len(cards) + 2)
            whole = [len(cards) + place for place in named] + [2 * len(cards) + label for label in own]
            degrees = [count / (count + HALF_DWELT_ON) for count in counts.values()] + [1] * len(whole)
            self.places[term], self.weights[term] = np.array([*counts, *whole]), rarity * np.array(degrees)
        self.labelled = set(labelled)
        self.label_sizes = np.array([self._size(terms) for _, terms in labels])
        self.spelled = {spelling: term for term in sorted(labelled) for spelling in spellings_near(term)}

    def suggest(self, question: str) -> Suggestion:
        parts = list(filter(None, map(self._terms, _PART_BREAK.split(question)[: 2 * MOST_PARTS])))[:MOST_PARTS]
        topics = [[term for term in part if not is_aspect(term)] for part in parts]
        subjects = [row for row, topic in enumerate(topics) if topic]
        if not subjects or not self.ids:
            return Suggestion([], [])
        # “Its causes” takes its subject from the first part.
        terms, with_head = list(chain(*parts)), [part + topics[subjects[0]] for part in parts if len(parts) > 1]
        fit = self._fit([*parts, *with_head, terms])
        scores, best_part = fit.scores, (fit.label * fit.named * np.sqrt(fit.size))[subjects].max(axis=0)
        overall = scores[-1] + BEST_PART_BONUS * best_part + HEAD_BONUS * fit.named[subjects[0]]
        ranked = (-overall).argsort(kind="stable")[:MOST_SUGGESTIONS].tolist()
        if overall[ranked[0]] < self._needed(question, terms):
            return Suggestion([], [])
        further = self._answering(topics, fit, scores + overall / 2) if with_head else []
        chosen = list(dict.fromkeys(ranked[:1] + further))[:MOST_SUGGESTIONS]
        offered = dict.fromkeys(chosen + [place for place in ranked if overall[place] >= WORTH_OFFERING])
        cards = [self.ids[place] for place in offered][: max(USUAL_SUGGESTIONS, len(chosen))]
        return Suggestion(cards, cards[: len(chosen)])

    def nearest(self, words: str, count: int) -> list[str]:
        """For choosing by hand, so however poorly they fit."""
        scores = self._fit([self._terms(words)]).scores[0]
        return [self.ids[place] for place in np.argsort(-scores, kind="stable")[:count] if scores[place] > 0]

    def _needed(self, question: str, terms: list[str]) -> float:
        """No card has all of a long question. An unknown name or first word is likely the very subject."""
        names = self._terms(" ".join(proper_names(question)))
        is_strange = terms[0] not in self.rarity or any(term not in self.labelled for term in names)
        return FITS - EASED_BY_LENGTH * math.log1p(self._size(terms)) + RAISED_IF_STRANGE * is_strange

    def _answering(self, topics: list[list[str]], fit: _Fit, merit: Scores) -> list[int]:
        """The card for each part that has one. The rows are the parts alone, and then each with the head."""
        answers, count = fit.is_labelled, len(topics)
        answers[count:-1] &= fit.named[:count] >= IS_NAMED
        is_answered, best = answers.max(axis=1).tolist(), (merit * answers).argmax(axis=1).tolist()
        return [
            best[count + row if is_answered[count + row] else row]
            for row, topic in enumerate(topics)
            if is_answered[count + row] or (is_answered[row] and self._size(topic) >= STANDS_ALONE)
        ]

    def _terms(self, text: str) -> list[str]:
        return [term if term in self.rarity else self._corrected(term) for term in terms_of(text)]

    def _corrected(self, term: str) -> str:
        """A term that the course lacks is taken for a misprint if it is a letter off one in a label."""
        return next((self.spelled[near] for near in spellings_near(term) if near in self.spelled), term)

    def _fit(self, lists: list[list[str]]) -> _Fit:
        """All at once, since on arrays this short a call costs more than its arithmetic."""
        cards, labels = len(self.ids), len(self.label_cards)
        sums = np.zeros((len(lists), 2 * cards + labels))
        for row, terms in enumerate(lists):
            if known := [term for term in dict.fromkeys(terms) if term in self.rarity]:
                places, weights = ([each[term] for term in known] for each in (self.places, self.weights))
                np.add.at(sums[row], np.concatenate(places), np.concatenate(weights))
        size, label = np.array([[self._size(terms) or 1] for terms in lists]), np.zeros((len(lists), cards))
        rows, said = np.divmod((sums[:, 2 * cards :] > 0).ravel().nonzero()[0], labels)
        shared = sums[rows, 2 * cards + said]
        likeness = shared / self.label_sizes[said] * np.sqrt(shared / size.take(rows))
        np.maximum.at(label.ravel(), rows * cards + self.label_cards[said], likeness)
        return _Fit(size, sums[:, :cards] / size, sums[:, cards : 2 * cards] / size, label)

    def _size(self, terms: list[str]) -> float:
        return sum(self.rarity.get(term, 1) for term in dict.fromkeys(terms))


def _labels(card: Card) -> list[list[str]]:
    return [
        list(dict.fromkeys(terms_of(label)))
        for text in card.editions.values()
        for label in {text.title, _TITLE_BREAK.split(text.title)[0], *list_items(text.blocks.get("names", ""))}
    ]


def _text(card: Card) -> str:
    return "\n\n".join(
        part
        for text in card.editions.values()
        for part in (text.title, text.blocks.get("gist", ""), text.blocks.get("points", ""), text.body)
    )


@lru_cache(1)
def matcher_of(course: Course) -> Matcher:
    return Matcher(course)
