"""What people type into forms."""

import re
from datetime import date

from app.problems import Refusal
from app.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def required_text(typed: str, field: str, limit: int) -> str:
    text = _CONTROL.sub("", typed).strip()
    if not text:
        raise Refusal(Text("Fill in this field."), field)
    if len(text) > limit:
        reason = Text("At most @limit characters; this has @found.")
        raise Refusal(reason(limit=limit, found=len(text)), field)
    return text


def typed_date(typed: str, field: str) -> date:
    try:
        return date.fromisoformat(typed.strip())
    except ValueError:
        raise Refusal(Text("Give a date such as 2030-06-15."), field) from None


def number_between(number: int | None, field: str, low: int, high: int) -> int:
    """None stands for anything that was not a whole number."""
    if number is None or not low <= number <= high:
        reason = Text("Give a whole number from @low to @high.")
        raise Refusal(reason(low=low, high=high), field)
    return number
