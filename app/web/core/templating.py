"""What every template can use."""

import re
from collections.abc import Callable, Hashable
from datetime import date
from functools import lru_cache
from html import unescape
from typing import Any

from flask import Flask, g, request, url_for
from markupsafe import Markup
from werkzeug.local import LocalProxy

from app.course.course import Card, Course
from app.course.lists.wording import wording_html
from app.course.render import relink, without_dead_links
from app.locale import Language, month_name, own_name, weekday_names
from app.settings import Settings
from app.text import Text, counted, say
from app.web.core.context import course, now
from app.web.core.forms import next_page, page_to_return_to, this_page

MOST_FIXED_PIECES = 4000


def fixed(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """A piece that is written only once. It may depend on its arguments, the language and the course, and no more."""
    return _fixed_pieces(course())(_language(), request.script_root, macro, *arguments)


@lru_cache(1)
def _fixed_pieces(_version: Course) -> Callable[..., Markup]:
    return lru_cache(MOST_FIXED_PIECES)(lambda _language, _root, macro, *arguments: macro(*arguments))


def translate(source: str, /, context: str | None = None, **slots: object) -> str:
    return Text(source, context, slots).say(_language()) if slots else _phrase(source, context, _language())


@lru_cache(MOST_FIXED_PIECES)
def _phrase(source: str, context: str | None, language: Language) -> str:
    return Text(source, context).say(language)


def _language() -> Language:
    """A page asks hundreds of times, and `g.language` takes several times as long."""
    return g._get_current_object().language


def _remembering_url_for() -> Callable[..., str]:
    """Builds only once the addresses that every page has: those with no values, and the static files'."""
    built = lru_cache(MOST_FIXED_PIECES)(lambda _root, endpoint, **values: url_for(endpoint, **values))

    def address(endpoint: str, /, **values: Any) -> str:
        if endpoint.startswith(".") or values.keys() - {"filename"}:
            return url_for(endpoint, **values)
        return built(request.script_root, endpoint, **values)

    return address


def prose(html: str) -> Markup:
    """Course HTML, which has been sanitised already, with its links and figures pointed at this site."""
    html = without_dead_links(html, course().cards)
    return Markup(relink(html, card_url, lambda path: url_for("reading.figure", path=path)))


def as_listed(text: str) -> Markup:
    """A user's own wording, with its formulas typeset."""
    return Markup(wording_html(text, course().renderer.typesetter))


def plain(html: str) -> str:
    """Course HTML as text, for a page's title: a formula becomes its symbols."""
    return re.sub(r"[\u2061-\u2064]", "", unescape(re.sub(r"<[^>]*>", "", html)))


def card_url(card_id: str) -> str:
    return url_for("reading.card", card_id=card_id)


def try_url(card: Card) -> str | None:
    return url_for("calculators.page", name=card.calculator, card=card.id) if card.calculator else None


def day_and_month(day: date) -> str:
    """With the year, unless it is the present one."""
    wording = Text("@day\u00a0@month") if day.year == now().year else Text("@day\u00a0@month @year")
    return wording(day=day.day, month=month_name(day.month, g.language), year=str(day.year)).say(g.language)


def interval(days: int | None) -> str:
    if days is None:
        return ""
    if days == 0:
        return Text("today").say(g.language)
    if days < 60:
        return counted(days, "@n day", "@n days").say(g.language)
    if days < 365:
        return Text("@n mo")(n=round(days / 30.4)).say(g.language)
    return Text("@n yr")(n=round(days / 365, 1)).say(g.language)


def cards_count(count: int) -> str:
    return counted(count, "@n card", "@n cards").say(g.language)


def install(app: Flask, settings: Settings) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        t=translate,
        url_for=_remembering_url_for(),
        fixed=fixed,
        counted=counted,
        weekday_names=weekday_names,
        language_name=own_name,
        course=LocalProxy(course),
        settings=settings,
        card_url=card_url,
        try_url=try_url,
        this_page=this_page,
        next_page=next_page,
        page_to_return_to=page_to_return_to,
    )
    app.jinja_env.filters.update(
        say=lambda value: say(value, _language()),
        prose=prose,
        as_listed=as_listed,
        plain=plain,
        day=day_and_month,
        interval=interval,
        cards=cards_count,
    )
