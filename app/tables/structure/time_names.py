"""What a column's name says about time."""

import re
from functools import lru_cache
from typing import Literal

TimeRole = Literal["year", "quarter", "month", "week", "day", "hour", "date", "period"]

WORDS: dict[TimeRole, str] = {
    "quarter": r"quarters?|qtr|квартал[аы]?|кв",
    "month": r"months?|mon|mnth|месяц[аы]?|мес",
    "week": r"weeks?|wk|недел[яи]",
    "day": r"days?|день|дни|дня",
    "hour": r"hour|hr|час",
    "date": r"(?:data|trade)?dates?|datetime|timestamp|unix|epoch|dt|дат[аы]|ym|yq|yearmon(?:th)?|yearqtr|yyyymmd*",
    "year": r"f?years?|yr|год[аы]?|гг?",
    "period": r"t|time|periods?|wave|trend|season|half"
    r"|врем(?:я|ени)|период[аы]?|волна|сезон|полугодие",
}
FILLERS = re.compile(r"no|num|number|id|index|of|fiscal|calendar|observation|номер|отч[её]тный|наблюдения|момент")
# Stata's and a textbook's letters, which mean time only beside a year.
LETTERS: dict[str, TimeRole] = {"q": "quarter", "m": "month"}


@lru_cache(maxsize=1024)
def time_role(name: str) -> TimeRole | None:
    """Only if every word is about time: “Month, t” is, and “Sales per month” is not."""
    words = [word for word in re.findall(r"[^\W\d_]+", name.lower()) if not FILLERS.fullmatch(word)]
    roles = {next((role for role, known in WORDS.items() if re.fullmatch(known, word)), None) for word in words}
    # A number makes it one of several measurements: time1, day 2.
    if None in roles or re.search(r"[0-9]", name):
        return None
    return next((role for role in WORDS if role in roles), None)
