"""A form that is sent twice is done once, and the second send gets the first one's reply.

It needs nothing from a view but the CSRF token in its form and a redirect when it has changed something. Any other
reply is taken for a refusal, and the form may be sent again. The token is new each time that a form is shown, so two
sends are the same if their token, address and fields are.
"""

import hashlib
import logging
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, dataclass
from datetime import timedelta
from inspect import unwrap
from io import BufferedReader
from typing import Any, TypeVar, cast

from flask import Flask, Response, current_app, g, request, session
from flask.sessions import session_json_serializer
from sqlalchemy.exc import SQLAlchemyError

from app.services.accounts import sent_forms
from app.settings import Settings
from app.web.core.context import db, now
from app.web.core.security import SECRET, keyed_digest

REMEMBERED_FOR = timedelta(hours=1)
SIGN_IN_REMEMBERED_FOR = timedelta(minutes=10)
LAST_ANSWERED = "last_form"

View = TypeVar("View", bound=Callable)
_views_with_own_id: set[object] = set()

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Send:
    key: str
    form: str
    session_before: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Outcome:
    """A redirect, and what it did to the session: a message for the next page, or a sign-in."""

    status: int
    headers: list[tuple[str, str]]
    changed: dict[str, Any]
    removed: list[str]

    @classmethod
    def of(cls, response: Response, before: dict[str, Any]) -> "Outcome":
        headers = [(name, value) for name, value in response.headers if name in ("Location", "Set-Cookie")]
        changed = {name: value for name, value in session.items() if before.get(name) != value}
        return cls(response.status_code, headers, changed, [name for name in before if name not in session])

    @classmethod
    def read(cls, stored: str) -> "Outcome":
        return cls(**session_json_serializer.loads(stored))

    def repeat(self) -> Response:
        for name in self.removed:
            session.pop(name, None)
        session.update(self.changed)
        return Response(status=self.status, headers=self.headers)


def has_own_id(view: View) -> View:
    """Marks a form that is logged once under an id which it carries, so that a second record would be wasted."""
    _views_with_own_id.add(unwrap(view))
    return view


def reply_to_outdated_token() -> Response | None:
    """Signing in or out outdates the token of its own form. The browser that got the new secret may repeat it."""
    stored = sent_forms.outcome_of(db(), _key(), now()) if "csrf_token" in request.form else None
    if stored and SECRET in session and (outcome := Outcome.read(stored)).changed.get(SECRET) == session[SECRET]:
        return outcome.repeat()
    return None


def _form() -> str:
    return keyed_digest(request.form["csrf_token"], request.full_path)


def _key() -> str:
    uploads = []
    for name, file in request.files.items(multi=True):
        content = hashlib.file_digest(cast(BufferedReader, file.stream), "sha256").hexdigest()
        uploads.append((name, file.filename, content))
        file.seek(0)
    return keyed_digest(request.full_path, list(request.form.items(multi=True)), uploads)


def _answer_a_repeat() -> Response | None:
    """Comes after the CSRF check, so the sender holds the cookie that the form was made for."""
    if not (g.get("csrf_valid") and "csrf_token" in request.form):
        return None
    if unwrap(current_app.view_functions[request.endpoint or ""]) in _views_with_own_id:
        return None
    send = Send(_key(), _form(), deepcopy(dict(session)))
    if stored := sent_forms.claim(db(), send.key, send.form, now()):
        return Outcome.read(stored).repeat()
    g.send = send
    return None


def _remember(send: Send, response: Response) -> None:
    if not response.location or g.get("turned_away"):
        sent_forms.release(db(), send.key)
        return
    session[LAST_ANSWERED] = send.key
    outcome = Outcome.of(response, send.session_before)
    until = now() + (SIGN_IN_REMEMBERED_FOR if SECRET in outcome.changed else REMEMBERED_FOR)
    stored = session_json_serializer.dumps(asdict(outcome))
    sent_forms.finish(db(), send.key, send.form, stored, until, send.session_before.get(LAST_ANSWERED))


def _settle(response: Response) -> Response:
    if send := g.pop("send", None):
        try:
            _remember(send, response)
        except SQLAlchemyError as error:
            # The form's own work is committed, so its reply must not become "nothing was saved".
            log.error("database error after %s: %s", request.endpoint, getattr(error, "orig", error))
    return response


def install(app: Flask, settings: Settings) -> None:
    app.before_request(_answer_a_repeat)
    app.after_request(_settle)
