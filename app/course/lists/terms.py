"""A text as the terms that say what it is about. Coarser than search: synonyms are one term."""

import re
from functools import lru_cache

from app.course.passages import readable_words
from app.course.search import is_filler
from app.course.word_forms import bases_of

SHORTEST_TERM = 3
MISPRINTED_LENGTHS = range(7, 30)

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
    введение наличие существование характеристика специфика назначение исследование природа образом сделать известные
    возможны вводится пользоваться учет ход результат специальный соответствующий
    introduction motivation mechanics intuition behind nature presence present happen commonly common possible might
    suggest comment distinguish whether any then but under circumstances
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
# Textbooks differ in these. Each line is one term.
_SYNONYMS = """
    коэффициент параметр
    coefficient parameter
    регрессор фактор
    ошибка возмущение
    error disturbance
    тренд тенденция
    значимость существенность надежность
    компонента составляющая элемент
    прогноз прогнозирование предсказание
    forecast prediction
    модель моделирование
"""
# Phrases that are one term, or are as often said in one word.
_IN_ONE_WORD = {
    "омнк": r"обобщ[её]нн\w+ (?:мнк|метод\w* наименьших квадратов)",
    "gls": r"generali[sz]ed least[ -]squares?",
    "мнк": r"(?:метод\w* )?наименьших квадратов",
    "ols": r"(?:ordinary )?least[ -]squares?",
    "ммп": r"(?:метод\w* )?максимального правдоподобия",
    "mle": r"maximum[ -]likelihood",
    "ряд": r"временн\w+ ряд\w*|ряд\w* динамики",
    "series": r"time[ -]series",
    "регрессия": r"(?:уравнени|модел)\w+ регрессии|регрессионн\w+ модел\w+",
    "regression": r"regression (?:model|equation)s?",
    "регрессор": r"(?:объясняющ|независим)\w+ переменн\w+",
    "regressor": r"(?:explanatory|independent) variables?",
    "ошибка": r"случайн\w+ (?:ошиб|возмущени|отклонени|член)\w*",
    "tradeoff": r"trade-off",
}
_SPELLED_OUT = re.compile("|".join(f"(?:{long})(?P<{short}>)" for short, long in _IN_ONE_WORD.items()))

_PROPER = re.compile(r"(?<=[^.?!] |\w[-–])[A-ZА-ЯЁ]\w+")


def _stem(word: str) -> str:
    if word.isascii():
        return min(bases_of(re.sub(r"(?<=\w{3})is(?=e|ation|ing)", "iz", word)))
    for _ in range(2):  # an ending may hide a fleeting vowel, or another ending
        bases = sorted(bases_of(word))  # or equally short ones would come in another order in each process
        word = min((base for base in bases if len(base) >= SHORTEST_TERM), key=len, default=word)
    return word.replace("э", "е")


_IGNORED = frozenset(_ASKING.split())
_IGNORED_STEMS = frozenset(_stem(word) for word in _IGNORED if len(word) > 5)
_SAME_AS = {_stem(word): _stem(line.split()[0]) for line in _SYNONYMS.strip().splitlines() for word in line.split()}
_SAME_AS |= {_stem(word): f"?{line.split()[0]}" for line in _ASPECTS.strip().splitlines() for word in line.split()}


def is_aspect(term: str) -> bool:
    """Such a term chooses among the cards of a subject, and names no subject itself."""
    return term.startswith("?")


def terms_of(source: str) -> list[str]:
    pieces, end = [], 0
    # Several times as fast as ignoring case. The source keeps its own for TeX, and only İ is longer in lower case.
    for found in _SPELLED_OUT.finditer(source.replace("İ", "I").lower()):
        pieces += [source[end : found.start()], str(found.lastgroup)]
        end = found.end()
    return list(filter(None, map(_term, readable_words(" ".join([*pieces, source[end:]])))))


@lru_cache(50_000)
def _term(word: str) -> str:
    """Empty for a word that says nothing of the subject."""
    if word in _IGNORED or is_filler(word) or word.isdigit() or (stem := _stem(word)) in _IGNORED_STEMS:
        return ""
    return _SAME_AS.get(stem, stem)


def spellings_near(term: str) -> list[str]:
    """Two terms share one of these when they differ by a letter. Short ones that do so are different words."""
    if len(term) not in MISPRINTED_LENGTHS:
        return []
    return [term, *(term[:place] + term[place + 1 :] for place in range(1, len(term)))]


def proper_names(question: str) -> list[str]:
    """People's names and abbreviations."""
    return _PROPER.findall(question)
