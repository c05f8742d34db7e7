"""A text as the terms that say what it is about. Coarser than search: a noun and its adjective are one term."""

import re
from functools import lru_cache

from app.course.passages import readable_words
from app.course.search import is_filler
from app.course.word_forms import bases_of

SHORTEST_TERM = 3
LONGEST_RUSSIAN_TERM = 7

# How examiners put a question, whatever its subject.
_ASKING = """
    его ее их она он они оно этот эта эти этом этого то а но не нет ни бы если чего чему каких каким какими каком какую
    какого где сколько можно нужно нужна нужен нужны надо может быть бывают есть был были вы мы вам между через над под
    также либо который которая которые наиболее часто некоторые такой такая такие свой т д др
    определение понятие сущность суть смысл основной общий идея пример привести приведите дайте дать опишите описать
    объясните поясните расскажите сформулируйте формулировка запишите назовите называется называют перечислите укажите
    заключается состоит представляет собой является используется использование использовать применение применяется
    работает устроен устроена проблема вопрос случай помощью основе экономический эконометрический понимается
    it its they them their this that these those you your we our can could should would will be been being was were has
    have had with from by as at about between into if not no where who there than such some any each also one vs versus
    define definition concept meaning main basic idea example give provide describe explain discuss state list
    write down name call use used using work problem know need purpose important key briefly term understand
    mention outline derive prove show охарактеризуйте раскройте изложите выведите докажите покажите
"""
# What is asked about a subject. Each line is one term.
_ASPECTS = """
    тест критерий проверка проверить проверяют тестирование обнаружение выявление test check criterion detect
    диагностика обнаружить обнаруживают выявить распознать diagnose diagnostics
    причина источник откуда возникновение возникает cause source reason arise
    последствие приводит влияние влияет consequence affect impact
    устранение устранить борьба бороться избавиться коррекция преодоление смягчение remedy handle deal remove cure
    предпосылка предположение допущение assumption assume
    оценка оценивание оценить оценивают estimate estimator estimation
    вид тип разновидность kind type
    отличие отличается различие разница сравнение сравните differ compare comparison
    преимущество достоинство плюсы advantage pros benefit strength
    недостаток минусы слабость disadvantage cons drawback weakness
    интерпретация истолковать интерпретировать interpret
    построение построить строит build construct
    выбор выбрать выбирают подбор подбирают отбор choose choice select
    расчет вычисление вычислить рассчитывается найти calculate compute find
    метод способ подход процедура алгоритм method way approach procedure algorithm technique
    свойство property
    этап шаг stage step
"""
# Names that are as often abbreviated.
_ABBREVIATED = {
    "омнк": r"обобщ[её]нн\w+ (?:мнк|метод\w* наименьших квадратов)",
    "gls": r"generali[sz]ed least[ -]squares?",
    "мнк": r"(?:метод\w* )?наименьших квадратов",
    "ols": r"(?:ordinary )?least[ -]squares?",
    "ммп": r"(?:метод\w* )?максимального правдоподобия",
    "mle": r"maximum[ -]likelihood",
}
_SPELLED_OUT = re.compile("|".join(f"(?P<{short}>{long})" for short, long in _ABBREVIATED.items()), re.IGNORECASE)

_DEFINED = re.compile(
    r"(?:что такое|понятие|what (?:is|are)|define|describe|explain|discuss)(?: the| an?)? (\w+)", re.I
)
_PROPER = re.compile(r"(?<=[^.?!] |\w[-–])[A-ZА-ЯЁ]\w+")


@lru_cache(50_000)
def _stem(word: str) -> str:
    if word.isascii():
        return min(bases_of(re.sub(r"(?<=\w{3})is(?=e|ation|ing)", "iz", word)))
    for _ in range(2):  # an ending may hide a fleeting vowel, or another ending
        word = min((base for base in bases_of(word) if len(base) >= SHORTEST_TERM), key=len, default=word)
    return word[:LONGEST_RUSSIAN_TERM].replace("э", "е")


_IGNORED = frozenset(_ASKING.split())
_IGNORED_STEMS = frozenset(_stem(word) for word in _IGNORED if len(word) > 5)
_ASPECT_OF = {_stem(word): f"?{line.split()[0]}" for line in _ASPECTS.strip().splitlines() for word in line.split()}


def is_aspect(term: str) -> bool:
    """Such a term chooses among the cards of a subject, and names no subject itself."""
    return term.startswith("?")


def terms_of(source: str) -> list[str]:
    """Each once, in their order."""
    words = dict.fromkeys(readable_words(_SPELLED_OUT.sub(lambda found: f" {found.lastgroup} ", source)))
    stems = (_stem(word) for word in words if word not in _IGNORED and not is_filler(word) and not word.isdigit())
    return list(dict.fromkeys(_ASPECT_OF.get(stem, stem) for stem in stems if stem not in _IGNORED_STEMS))


def is_sentence(question: str) -> bool:
    """As against a topic, whose every word names its subject."""
    opening = "".join(readable_words(question)[:1])
    return "?" in question or opening in _IGNORED or bool(is_filler(opening))


def subjects_named(sentence: str) -> list[str]:
    """The words that cannot be everyday ones: people's names, abbreviations, and what is to be defined."""
    return [*_PROPER.findall(sentence), *_DEFINED.findall(sentence)]
