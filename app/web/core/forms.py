"""Handling forms: reading one, where to go afterwards, and how to refuse one without losing what was typed."""

import re
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_origin
from urllib.parse import quote, urlencode

from flask import Response, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError
from werkzeug.datastructures import MultiDict

from app.problems import Problem, Refusal
from app.services.errors import Throttled
from app.text import Text
from app.validation import request_refusal

Model = TypeVar("Model", bound=BaseModel)


def read_form(model: type[Model]) -> Model:
    """Raises a `Refusal` that names the field at fault, which `submit` shows beside it."""
    return _read(model, request.form)


def read_query(model: type[Model]) -> Model:
    return _read(model, request.args)


def _read(model: type[Model], sent: MultiDict[str, str]) -> Model:
    """A list is a repeated field. A required field that was not sent counts as left blank."""
    values: dict[str, str | list[str]] = {}
    for name, field in model.model_fields.items():
        if get_origin(field.annotation) is list:
            values[name] = sent.getlist(name)
        elif name in sent or field.is_required():
            values[name] = sent.get(name, "")
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise request_refusal(error) from None


def require_confirmation() -> None:
    """For what cannot be undone: the form has a box named `sure`."""
    if "sure" not in request.form:
        raise Refusal(Text("Tick the box to confirm."), "sure")


def next_page() -> str | None:
    """The request's `next`, if it is a page of this site."""
    target = request.values.get("next", "")
    is_local = re.fullmatch(r"/(?!/)[^\\\s\x00-\x1f]*", target) and target.startswith(request.script_root + "/")
    return target if is_local else None


def this_page() -> str:
    return f"{request.script_root}{quote(request.path)}?{request.query_string.decode()}".removesuffix("?")


def page_to_return_to() -> str | None:
    """This page, unless it is the reply to a form and cannot be opened by its address."""
    return this_page() if request.url_rule and "GET" in (request.url_rule.methods or ()) else None


def go_to(endpoint: str, **values: Any) -> Response:
    return cast(Response, redirect(url_for(endpoint, **values), 303))


def back(endpoint: str, **values: Any) -> Response:
    """On to the request's `next`, or else to the endpoint."""
    return cast(Response, redirect(next_page() or url_for(endpoint, **values), 303))


def show_outcome() -> ResponseReturnValue:
    """On to this page, with the form's fields added to its address: Back cannot return to the reply to a POST."""
    query = request.args.to_dict(flat=False) | request.form.to_dict(flat=False)
    query.pop("csrf_token", None)
    return redirect(f"{request.script_root}{request.path}?{urlencode(query, doseq=True)}", 303)


def tell(message: Text) -> None:
    """Shown once, at the top of the next page."""
    flash(message.say(g.language))


def submit(action: Callable[[], ResponseReturnValue], page: Callable[[], str]) -> ResponseReturnValue:
    """On POST, do the action. If it refuses a field, show the page again with `g.problem` beside that field."""
    if request.method != "POST":
        return page()
    try:
        return action()
    except Problem as problem:
        if not problem.field and not isinstance(problem, Throttled):
            raise
        g.problem = problem
        return page(), 429 if isinstance(problem, Throttled) else 422
