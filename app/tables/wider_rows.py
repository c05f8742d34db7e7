"""Areas and periods that contain others in the list. Their averages are no sums, so only names give them away."""

import re
from collections.abc import Sequence

from app.tables.dates import NAME, month_without_year
from app.tables.table import Column

# From the top down.
RUSSIA = (
    re.compile(r"(?:российская федерация|россия|рф|russian federation)(?![^\W\d]|-\w| (?-i:[A-ZА-Я]))", re.IGNORECASE),
    re.compile(r".*\b(?:федеральный округ|federal district|(?:[цюпусдк]|с[зк]|ур|дв)?фо$)", re.IGNORECASE),
    re.compile(r".*\b(?:область|обл\.|(?<!(?:ой|ый) )край|oblast|krai)", re.IGNORECASE),
)
QUICK_LOOK = ("едера", "ЕДЕРА", "оссия", "ОССИЯ", "РФ", "ФО", "edera")
WITHOUT_ITS_OKRUGS = re.compile(r"(.+ область) \(?(?:без|кроме) ")
COUNTRY_COLUMN = re.compile(r"countr(?:y|ies)|econom(?:y|ies)|^entity$|^стран[аы]", re.IGNORECASE)
WORLD = re.compile(r"(?:world|(?:весь )?мир)(?: total| в целом)?", re.IGNORECASE)
GROUP_OF_COUNTRIES = re.compile(
    r"(?:(?:north|south|latin|sub-saharan) )?(?:africa|america|asia|europe|oceania)(?<!south africa)(?:$| [(&])"
    r"|(?:east asia|middle east|central europe|africa (?:eastern|western)|arab world|euro ?(?:area|zone)"
    r"|european union|oecd|ida|ibrd|not classified|fragile and)\b"
    r"|.*\b(?:income|countries|economies|small states|demographic dividend)\b",
    re.IGNORECASE,
)
WHOLE_YEAR = re.compile(r"(?:за )?год|(?:full )?year|annual|(?:[12]|ii?)(?:-?е)? полугодие|9 месяцев", re.IGNORECASE)
LONG_LIST = 20
"""Of countries. In a shorter one, the euro area may stand for its members."""


def wider_names(names: Column) -> list[int]:
    """Their codes in the column."""
    if COUNTRY_COLUMN.search(names.name) and (groups := groups_of_countries(names.keys)):
        return groups
    text = "\n".join(names.keys)
    return parts_of_russia(names.keys) if any(sign in text for sign in QUICK_LOOK) else longer_periods(names.keys)


def longer_periods(keys: Sequence[str]) -> list[int]:
    """The year among its quarters, and quarters too among months."""
    if not all(WHOLE_YEAR.fullmatch(key) or month_without_year(key) for key in keys):
        return []
    quarters_or_months = {code for code, key in enumerate(keys) if month_without_year(key)}
    months = {code for code, key in enumerate(keys) if re.fullmatch(NAME, key.lower())}
    shortest = months or quarters_or_months
    return [code for code in range(len(keys)) if code not in shortest] if len(shortest) > 2 else []


def groups_of_countries(keys: Sequence[str]) -> list[int]:
    world = [code for code, key in enumerate(keys) if WORLD.fullmatch(key)]
    groups = [code for code, key in enumerate(keys) if GROUP_OF_COUNTRIES.match(key)]
    if len(keys) - len(groups) > LONG_LIST and (world or len(groups) > 2):
        return world + groups
    return world if len(keys) > 3 else []


def parts_of_russia(keys: Sequence[str]) -> list[int]:
    """Those above the smallest kind of area listed, and an oblast that is also given without its okrugs."""
    levels = [[code for code, key in enumerate(keys) if pattern.match(key)] for pattern in RUSSIA]
    lowest = max((at for at, codes in enumerate(levels) if len(codes) > 1), default=0)
    smallest, wider = set(levels[lowest]), []
    for pattern, codes in zip(RUSSIA, levels[:lowest], strict=False):
        # In a list of addresses, each name begins with the areas that it lies in.
        are_addresses = not smallest.isdisjoint(codes)
        wider += [code for code in codes if not are_addresses or pattern.fullmatch(keys[code])]
    divided = {found[1] for code in levels[-1] if (found := WITHOUT_ITS_OKRUGS.match(keys[code]))}
    return wider + [code for code in levels[-1] if keys[code] in divided]
