"""Finding cards by words in any of their forms, or by number."""

import math
import re
import threading
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile

from snowballstemmer.english_stemmer import EnglishStemmer
from snowballstemmer.russian_stemmer import RussianStemmer

from app.course.course import Card, Course
from app.course.formulas import replace_formulas
from app.locale import Language

MOST_WORDS = 12
QUESTION_WEIGHT = 8
SHORT_ANSWER_WEIGHT = 2
SHORTEST_PREFIX = 4
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\s*(?:№|#|no\.?|вопрос|карточка|card)?\s*(\d{1,6})\.?\s*", re.IGNORECASE)
_MARKUP = re.compile(r"\]\([^)]*\)|\\[a-zA-Z]+|^ */{3,} *\w*", re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|^ */{3,}.*$|^ *(?:[-*]|\d+\.) ", re.MULTILINE)
_SENTENCE_BREAK = re.compile(r"(?<=[.?!]) (?=[A-ZА-ЯЁ])")
_STEMMERS = RussianStemmer(), EnglishStemmer()
_stemming = threading.Lock()  # a stemmer keeps the word that it is working on


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("ё", "е"))


@lru_cache(50_000)
def stem(word: str) -> str:
    with _stemming:
        root = _STEMMERS[word.isascii()].stemWord(word)
    # Snowball keeps the fleeting vowel of «ошибок» and «остаток».
    return re.sub(r"(?<=\w{3})[ое]к$", "к", root)


def _is_form_of(word: str, sought: str) -> bool:
    return (len(sought) >= SHORTEST_PREFIX and word.startswith(sought)) or stem(word) == stem(sought)


@dataclass(frozen=True, slots=True)
class Hits:
    cards: list[Card]
    forms: frozenset[str]
    """The words that matched, as `words_of` spells them."""

    def excerpt(self, card: Card, language: Language) -> str:
        """The answer, as Markdown, from the sentence that has most of the words to the end of its paragraph."""
        body = replace_formulas(card.text(language).body, lambda math: " … " if math.display else f"${math.tex}$")
        paragraphs = (" ".join(part.split()) for part in _PARAGRAPH_BREAK.split(body))
        prose = [_SENTENCE_BREAK.split(part) for part in paragraphs if part and not part.startswith(("|", "!"))]
        places = [(sentences, start) for sentences in prose for start in range(len(sentences))]
        sentences, start = max(places, key=lambda place: self._count_in(place[0][place[1]]), default=([], 0))
        return " ".join(sentences[start:])

    def _count_in(self, text: str) -> int:
        return len({stem(word) for word in self.forms.intersection(words_of(text))})


class Index:
    """Every language's edition counts, so an English term finds the Russian card."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.weights: dict[str, dict[str, int]] = defaultdict(dict)
        for card in course.cards.values():
            counts: Counter[str] = Counter()
            for text in card.editions.values():
                counts.update(words_of(_MARKUP.sub(" ", text.title)) * QUESTION_WEIGHT)
                counts.update(words_of(_MARKUP.sub(" ", text.body.partition("///")[0])) * SHORT_ANSWER_WEIGHT)
                counts.update(set(words_of(_MARKUP.sub(" ", text.body))))
            for word, count in counts.items():
                self.weights[word][card.id] = count
        self.vocabulary = sorted(self.weights)

    def _forms(self, sought: str) -> Iterator[str]:
        """Only words that begin like the query are stemmed: stemming the whole course would take a second."""
        root = stem(sought)
        start = root[: max(len(root) - 2, 3)]
        following = islice(self.vocabulary, bisect_left(self.vocabulary, start), None)
        return (word for word in takewhile(lambda word: word.startswith(start), following) if _is_form_of(word, sought))

    def find(self, query: str) -> Hits:
        """Cards with all of the words, best first; failing that, those with the most of them."""
        if (number := _NUMBER.fullmatch(query)) and int(number[1]) in self.course.numbered:
            return Hits([self.course.numbered[int(number[1])]], frozenset())
        scores: dict[str, float] = defaultdict(float)
        matched: Counter[str] = Counter()
        all_forms: set[str] = set()
        for sought in dict.fromkeys(words_of(query)[:MOST_WORDS]):
            counts: Counter[str] = Counter()
            for form in self._forms(sought):
                counts.update(self.weights[form])
                all_forms.add(form)
            for card_id, count in counts.items():
                scores[card_id] += math.log1p(count) * math.log1p(len(self.course.cards) / len(counts))
            matched.update(counts.keys())
        most = max(matched.values(), default=0)
        best = sorted((card_id for card_id in scores if matched[card_id] == most), key=lambda card_id: -scores[card_id])
        return Hits([self.course.cards[card_id] for card_id in best], frozenset(all_forms))


@lru_cache(1)
def index_of(course: Course) -> Index:
    return Index(course)
