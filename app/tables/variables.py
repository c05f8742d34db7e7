"""A Stata or SPSS file as text: codes stay in the cells, and their labels go with the origin."""

import io
import re
import sys
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from app.tables import limits
from app.tables.decoding import encoding_of
from app.tables.origin import Origin
from app.tables.sheet import sheet_text

SPSS_SIGNATURE = re.compile(rb"\$FL[23]")
STATA_SIGNATURE = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
# Stata began to write UTF-8 in its release 14. Earlier files do not name their encoding.
OLD_STATA = re.compile(rb"<stata_dta><header><release>117|[\x68-\x73]")
STATA_EPOCH, SPSS_EPOCH = datetime(1960, 1, 1), datetime(1582, 10, 14)


def stata_month(months: float) -> datetime:
    years, month = divmod(int(months), 12)
    return datetime(STATA_EPOCH.year + years, month + 1, 1)


def spss_moment(seconds: float) -> datetime:
    return SPSS_EPOCH + timedelta(seconds=seconds)


def month_of(moment: datetime) -> str:
    return f"{moment.year}-{moment.month:02}"


def quarter_of(moment: datetime) -> str:
    return f"{moment.year}Q{(moment.month + 2) // 3}"


# By display format. Stata's years, and its weeks of which every year has 52, are right as numbers.
TIMES: dict[str, Callable[[float], object]] = {
    r"%-?t[cC][Hh][Hh][:.MmSsaA_]*": lambda count: timedelta(milliseconds=count % 86_400_000),
    r"%-?t[cC].*": lambda count: STATA_EPOCH + timedelta(milliseconds=count),
    r"%-?t?d.*": lambda count: STATA_EPOCH + timedelta(days=count // 1),
    r"%-?tm.*": lambda count: month_of(stata_month(count)),
    r"%-?tq.*": lambda count: quarter_of(stata_month(3 * count)),
    r"%-?th.*": lambda count: month_of(stata_month(6 * count)),
    r"(?:[AEJS]?DATE|DATETIME|YMDHMS|WKYR)[0-9.]*": spss_moment,
    r"MOYR[0-9.]*": lambda seconds: month_of(spss_moment(seconds)),
    r"QYR[0-9.]*": lambda seconds: quarter_of(spss_moment(seconds)),
    r"[DM]?TIME[0-9.]*": lambda seconds: timedelta(seconds=seconds),
}


def holds_variables(content: bytes) -> bool:
    return bool(SPSS_SIGNATURE.match(content) or STATA_SIGNATURE.match(content))


def variables_text(content: bytes, encoding: str | None, for_numbers: bool) -> str:
    """For a process of its own. Missing codes, the user's included, come from the library as None."""
    sys.modules["pandas"] = None  # type: ignore[assignment]  # pyreadstat would import it for a type hint
    import pyreadstat

    parse: Any = pyreadstat.read_sav if SPSS_SIGNATURE.match(content) else pyreadstat.read_dta

    def read(**options: Any) -> tuple[dict[str, list[Any]], Any]:
        return parse(io.BytesIO(content), output_format="dict", disable_datetime_conversion=True, **options)

    must_detect = not encoding and bool(OLD_STATA.match(content))
    _, about = read(metadataonly=True, encoding="latin1" if must_detect else encoding)
    limits.check_extent(about.number_rows or 0, about.number_columns)
    # An SPSS file need not declare its length.
    read_all = partial(read, row_limit=limits.most_lines(about.number_columns) + 1)
    if must_detect:
        encoding = encoding_of(words_of(*read_all(encoding="latin1")).encode("latin1"))
    columns, about = read_all(encoding=encoding)
    limits.check_extent(max(map(len, columns.values())), len(columns))
    labels = {}
    for name, values in columns.items():
        named = about.variable_value_labels.get(name, {})
        if about.readstat_variable_types[name] == "string":
            columns[name] = [named.get(value, value) for value in values]
        elif used := {code: named[code] for code in named.keys() & set(values) if named[code].strip()}:
            labels[name] = used
        else:
            columns[name] = as_shown(values, about.original_variable_types[name], about.readstat_variable_types[name])
    origin = Origin(kind="variables", encoding=encoding, labels=labels)
    return sheet_text([columns.keys(), *zip(*columns.values(), strict=True)], origin, for_numbers)


def words_of(columns: dict[str, list[Any]], about: Any) -> str:
    words = [label for labels in about.value_labels.values() for label in labels.values()]
    words += filter(None, [about.file_label, *about.column_labels, *about.notes])
    for name, values in columns.items():
        if about.readstat_variable_types[name] == "string":
            words += filter(None, dict.fromkeys(values))
    return " ".join([*columns, *words])


def as_shown(values: list[Any], display: str | None, storage: str) -> list[Any]:
    for pattern, convert in TIMES.items():
        if re.fullmatch(pattern, display or ""):
            return [None if value is None else as_time(value, convert) for value in values]
    if storage != "float":
        return values
    from numpy import float32

    # Single precision holds a typed 3.1 as 3.0999999046.
    return [value if value is None or value.is_integer() else float(str(float32(value))) for value in values]


def as_time(value: float, convert: Callable[[float], object]) -> object:
    """A number beyond the calendar stays as it is, to be reported as a cell that is no date."""
    try:
        return convert(value)
    except (OverflowError, ValueError):
        return value
