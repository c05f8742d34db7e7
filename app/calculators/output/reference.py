"""The OpenAPI document and the reference page, both made from the declarations.

`python -m app.calculators.output.reference > docs/calculators.md` writes the page.
"""

import inspect
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from app.calculators.framework import Calculator, Inputs
from app.calculators.framework.inputs import Control
from app.calculators.framework.notation import plain
from app.calculators.run import registry
from app.locale import LANGUAGES
from app.tables.options import ReadOptions, Roles
from app.tables.steps import STEPS

KINDS = {
    "number": "number",
    "numbers": "list of numbers",
    "flag": "true or false",
    "column": "column",
    "columns": "list of columns",
    "words": "text",
    "statements": "list of texts",
    "mapping": "names with values",
}
INTRODUCTION = """\
# Calculators

Generated from the declarations by `make docs`. [API and command line](api.md) says how to call them, and
[Your own data](your-data.md) how tables and expressions are read. With no `data`, a calculator runs on its example.
Every calculator that takes a table also takes `time` and `entity`, which overrule the
[structure](your-data.md#time-and-panels) that is worked out from it. Sections are what a card's `focus` can name.
"""
ANSWER = {
    "type": "object",
    "required": ["values", "notes"],
    "properties": {
        "values": {"type": "object", "description": "Every section's numbers, unrounded; null where undefined."},
        "notes": {"type": "array", "items": {"type": "string"}},
    },
}
ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["field", "message"],
            "properties": {"field": {"type": ["string", "null"]}, "message": {"type": "string"}},
        }
    },
}


def _json(description: str, schema: str) -> dict[str, Any]:
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {"description": description, "content": content}


STEPS_SCHEMA = {
    "type": "array",
    "items": {"type": "string"},
    "maxItems": STEPS.most,
    "description": "Applied to the table in order. Each is `keep condition` or `name = expression`.",
    "examples": [["keep age < 40", "e = resid(wage ~ schooling + age)"]],
}


def openapi(root: str) -> dict[str, Any]:
    return {
        "openapi": "3.1.0",
        "info": {"title": "Statcards calculators", "version": version("statcards")},
        "servers": [{"url": root or "/"}],
        "paths": {f"/api/v1/calculators/{kind.name}": {"post": _operation(kind)} for kind in registry.everything()},
        "components": {"schemas": {"Answer": ANSWER, "Error": ERROR}},
    }


def _operation(kind: type[Calculator[Any]]) -> dict[str, Any]:
    schema = kind.input_model.model_json_schema()
    upload = schema
    if kind.takes_data():
        data = {"type": "string", "description": "A table as text, or the name of a data set or a generator."}
        properties = {"data": data} | schema["properties"]
        for settings in (Roles, ReadOptions):
            properties |= settings.model_json_schema()["properties"]
        properties["steps"] = STEPS_SCHEMA
        # A generator brings parameters of its own.
        schema = schema | {"properties": properties, "additionalProperties": True}
        file = {"type": "string", "format": "binary", "description": "A CSV, Excel, ODS, Stata or SPSS file."}
        upload = schema | {"properties": properties | {"data": file}}
    return {
        "operationId": kind.name,
        "summary": plain(kind.summary, "en"),
        "description": f"{inspect.getdoc(kind)}\n\n{limits(kind)}".strip(),
        "parameters": [{"name": "lang", "in": "query", "schema": {"enum": list(LANGUAGES)}}],
        "requestBody": {
            "content": {
                "application/json": {"schema": schema, "example": dict(kind.example)},
                "multipart/form-data": {"schema": upload},
            }
        },
        "responses": {
            "200": _json("The results.", "Answer"),
            "4XX": _json("Bad input, a limit passed, or a question with no answer.", "Error"),
            "503": _json("Other calculations are running; try again.", "Error"),
        },
    }


def limits(kind: type[Calculator[Any]]) -> str:
    sentences = []
    if kind.takes_data():
        sentences.append(f"Up to {kind.limits.rows:,} rows and {kind.limits.columns} columns in the model.")
    if kind.limits.work:
        sentences.append(plain(kind.limits.work, "en"))
    return " ".join(sentences)


def page() -> str:
    return "\n".join(_page_lines()) + "\n"


def _page_lines() -> Iterator[str]:
    yield INTRODUCTION
    yield "| Calculator | What it does |\n|---|---|"
    for kind in registry.everything():
        yield f"| [`{kind.name}`](#{kind.name}) | {_cell(kind.summary)} |"
    for kind in registry.everything():
        yield f"\n## {kind.name}\n\n{inspect.getdoc(kind)}\n"
        yield "| Input | Meaning | Takes | Default |\n|---|---|---|---|"
        for name, control in kind.input_model.controls().items():
            takes = _takes(kind.input_model, name, control)
            shown = "required" if control.required else _default(kind.input_model, name)
            yield f"| `{name}` | {_cell(control.title)} | {takes} | {shown} |"
        yield "\nSections: " + ", ".join(f"`{name}`" for name in kind.sections) + "."
        if limits(kind):
            yield f"\nLimits: {limits(kind)}"
    yield "\n## Generators\n\nName one as `data`, and give its parameters beside the calculator's inputs.\n"
    yield "| Name | Simulates | Parameters |\n|---|---|---|"
    for name, generator in sorted(registry.all_generators().items()):
        yield f"| `{name}` | {_cell(generator.title)} | {', '.join(f'`{each}`' for each in generator.controls())} |"


def _cell(text: object) -> str:
    return plain(text, "en").replace("|", r"\|")


def _default(model: type[Inputs], name: str) -> str:
    default = model.default(name)
    return "" if default in (None, [], {}) else f"`{default}`"


def _takes(model: type[Inputs], name: str, control: Control) -> str:
    if control.options:
        return ("any of " if control.kind == "choices" else "") + ", ".join(f"`{option}`" for option in control.options)
    if control.kind == "coefficient":
        return "a coefficient's name or number"
    schema = model.model_json_schema()["properties"][name]
    bounds = schema.get("anyOf", [schema])[0]
    low, high = bounds.get("minimum", -1e150), bounds.get("maximum", 1e150)
    ends = (f" from {low:g}" if low > -1e150 else "") + (f" to {high:g}" if high < 1e150 else "")
    return ("whole " if bounds.get("type") == "integer" else "") + KINDS[control.kind] + ends


if __name__ == "__main__":
    print(page(), end="")
