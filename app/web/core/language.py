"""The reader's language: asked for in the address, remembered, or the browser's."""

from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, g, request

from app.locale import LANGUAGES, Language
from app.settings import Settings
from app.text import Text
from app.web.core.context import course
from app.web.core.forms import back
from app.web.core.hosting import remember
from app.web.core.security import public

COOKIE = "statcards_language"

bp = Blueprint("language", __name__)


def stated_language() -> Language | None:
    stated = [request.args.get("lang"), request.cookies.get(COOKIE)]
    stated += [tag.partition("-")[0].lower() for tag, weight in request.accept_languages if weight]
    return next((language for wish in stated for language in LANGUAGES if wish == language), None)


@bp.before_app_request
def choose_language() -> None:
    if request.endpoint != "health.healthz":  # which must not wait for a locked database to give the course
        g.language = stated_language() or course().languages[0]


@bp.get(f"/language/<any({', '.join(LANGUAGES)}):language>")
@public
def switch(language: str) -> Response:
    onward = remember(back("reading.home"), COOKIE, language)
    # A language named in the address would overrule the choice.
    target = urlsplit(onward.headers["Location"])
    query = "&".join(pair for pair in target.query.split("&") if pair.partition("=")[0] != "lang")
    onward.location = target._replace(query=query).geturl()
    return onward


@bp.app_template_global()
def other_languages() -> dict[Language, str]:
    """Each with an invitation written in it."""
    invitation = Text("Read in English")
    return {language: invitation.say(language) for language in LANGUAGES if language != g.language}


def install(app: Flask, settings: Settings) -> None:
    app.register_blueprint(bp)
