"""Every error of pydantic's, in the reader's language: for a form, a JSON body, a calculator or a course's file."""

from collections.abc import Mapping

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from app.problems import Refusal
from app.text import Text, verbatim

LONGEST_QUOTE = 60
NOT_A_NUMBER = Text("“@typed” is not a number.")

_WHOLE_NUMBER = Text("a whole number is needed.")
_TRUE_OR_FALSE = Text("true or false is needed.")
_PAIRS = Text("names with their values are needed.")
_UUID = Text("a UUID is needed.")
_MOMENT = Text("a time with its zone is needed, such as 2030-06-15T09:30:00Z.")
# By pydantic's type of error. A slot is a key of that error's context, or `typed`.
UNKNOWN_FIELD = Text("unknown field `@key`; known: @known")
_REASONS = {
    "missing": Text("a value is needed."),
    "extra_forbidden": Text("there is no such field."),
    "greater_than": Text("it must be more than @gt."),
    "greater_than_equal": Text("it must be at least @ge."),
    "less_than_equal": Text("it must be at most @le."),
    "int_from_float": _WHOLE_NUMBER,
    "int_parsing": _WHOLE_NUMBER,
    "int_type": _WHOLE_NUMBER,
    "float_type": Text("a number is needed."),
    "float_parsing": NOT_A_NUMBER,
    "finite_number": Text("a finite number is needed."),
    "bool_parsing": _TRUE_OR_FALSE,
    "bool_type": _TRUE_OR_FALSE,
    "literal_error": Text("choose one of @expected."),
    "list_type": Text("a list is needed."),
    "too_short": Text("too few items; the least is @min_length."),
    "too_long": Text("at most @max_length items are allowed."),
    "string_type": Text("text is needed."),
    "string_too_long": Text("at most @max_length characters are allowed."),
    "dict_type": _PAIRS,
    "model_type": _PAIRS,
    "uuid_parsing": _UUID,
    "uuid_type": _UUID,
    "datetime_parsing": _MOMENT,
    "datetime_type": _MOMENT,
    "timezone_aware": _MOMENT,
    "json_invalid": Text("well-formed JSON in UTF-8 is needed."),
}
_OTHER_REASON = Text("“@typed” does not fit here.")
_REASONS_IN_FILES = {
    "missing": Text("`@key` is required"),
    "int_type": Text("`@key` must be a whole number"),
    # A card's id is the only key with a pattern.
    "string_pattern_mismatch": Text(
        "`@key` takes lower-case Latin letters, digits and hyphens, with at least one letter"
    ),
}


class Unacceptable(ValueError):
    """Raised by a validator that has a whole sentence of its own to show beside its field."""

    def __init__(self, message: Text) -> None:
        super().__init__()
        self.message = message


def request_refusal(error: ValidationError) -> Refusal:
    """For a form or a JSON body."""
    fault = error.errors()[0]
    field = _field(fault)
    if isinstance(cause := fault.get("ctx", {}).get("error"), Unacceptable):
        return Refusal(cause.message, field)
    return Refusal(Text("Invalid @field: @detail")(field=field or "JSON", detail=_reason(fault)), field)


def input_refusal(error: ValidationError, titles: Mapping[str, Text]) -> Refusal:
    """For a calculator, whose inputs the reader knows by their titles."""
    fault = error.errors()[0]
    field = _field(fault)
    return Refusal(Text("@title: @reason")(title=titles.get(field or "", field), reason=_reason(fault)), field)


def file_fault(error: ValidationError, model: type[BaseModel], declared: object) -> Text:
    """For the author of the YAML that `declared` was read from."""
    fault = error.errors()[0]
    if not (key := _key(fault, declared)):
        return _reason(fault)
    if fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1:
        return UNKNOWN_FIELD(key=key, known=field_names(model) or "—")
    return _REASONS_IN_FILES.get(fault["type"], verbatim("`@key`: @reason"))(key=key, reason=_reason(fault))


def faulty_key(error: ValidationError, declared: object) -> str:
    """Of the fault that `file_fault` words."""
    return _key(error.errors()[0], declared)


def field_names(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _field(fault: ErrorDetails) -> str | None:
    return str(fault["loc"][0]) if fault["loc"] else None


def _key(fault: ErrorDetails, declared: object) -> str:
    """Such as `draw.n.step`. Pydantic's own path also names the members of unions, which no author wrote."""
    keys = []
    for step in fault["loc"]:
        if isinstance(declared, Mapping) and step in declared:
            keys.append(step)
            declared = declared[step]
    if fault["type"] == "missing":
        keys.append(fault["loc"][-1])
    return ".".join(map(str, keys))


def _reason(fault: ErrorDetails) -> Text:
    slots = {**fault.get("ctx", {}), "typed": str(fault["input"])[:LONGEST_QUOTE]}
    if "expected" in slots:
        slots["expected"] = str(slots["expected"]).replace(" or ", ", ")
    return _REASONS.get(fault["type"], _OTHER_REASON)(**slots)
