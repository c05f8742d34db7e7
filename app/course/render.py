"""Markdown to safe HTML. Links stay `card:id` and images `figure:path` until `relink` is told where they live."""

import posixpath
import re
import threading
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape, unescape
from urllib.parse import unquote, urlsplit

import nh3
from markdown import Markdown

from app.course.formulas import Formula, replace_formulas
from app.course.list_indents import even_lists
from app.course.mathml import Typesetter
from app.locale import Language
from app.text import Text

MISTAKE = Text("A common mistake")
DETAILS = Text("More")
CACHED_TEXTS = 20_000

# Private-use characters mean nothing to Markdown or to the sanitiser.
_OPEN, _CLOSE = "\ue000", "\ue001"
_TOKEN = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_TAG_OR_TOKEN = re.compile(rf'<(?:[^">]|"[^"]*")*>|([(«]?){_TOKEN.pattern}(-[^\W\d]+|[.,;:?!)»]*)')
_OWN_ADDRESS = re.compile(r'(<(?:a|img) (?:[a-z]+="[^"]*" )*?(?:href|src)=")(card|figure):([^"]*)')
_ATTRIBUTES = {
    "a": {"href", "title"},
    "img": {"src", "alt", "title", "width", "height"},
    "ol": {"start"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan"},
    "details": {"open"},
}


def figure_path(address: str, folder: str) -> str | None:
    """An image's path in the course, or None if it lives elsewhere."""
    if re.match(r"[a-zA-Z][\w+.-]*:|//", address):
        return None
    return posixpath.normpath(posixpath.join(folder, unquote(urlsplit(address).path)))


def relink(html: str, card_url: Callable[[str], str], figure_url: Callable[[str], str]) -> str:
    locate = {"card": card_url, "figure": figure_url}
    return _OWN_ADDRESS.sub(lambda link: link[1] + escape(locate[link[2]](unescape(link[3]))), html)


class Renderer:
    def __init__(self, macros: Mapping[str, str]) -> None:
        self.typesetter = Typesetter(macros)
        self.html = lru_cache(CACHED_TEXTS)(self._html)
        self._lock = threading.Lock()  # a Markdown object keeps state while it converts
        self._markdown = Markdown(
            extensions=["tables", "sane_lists", "fenced_code", "pymdownx.blocks.details", "pymdownx.blocks.admonition"],
            extension_configs={
                "tables": {"use_align_attribute": True},
                "pymdownx.blocks.admonition": {"types": ["mistake"]},
            },
        )
        self._markdown.ESCAPED_CHARS.append("$")

    def line(self, source: str, language: Language, folder: str = "") -> str:
        """A heading or a caption: no paragraph around it, and `1.` at its start is not a list."""
        html = self.html("# " + " ".join(source.splitlines()) + " #", language, folder)
        return html.removeprefix("<h1>").removesuffix("</h1>")

    def _html(self, source: str, language: Language, folder: str = "") -> str:
        formulas: list[Formula] = []

        def set_aside(formula: Formula) -> str:
            formulas.append(formula)
            return f"{_OPEN}{len(formulas) - 1}{_CLOSE}"

        def restore(found: re.Match[str]) -> str:
            if found[2] is None:
                return _TOKEN.sub(lambda token: escape(formulas[int(token[1])].tex), found[0])
            formula = formulas[int(found[2])]
            html = found[1] + self.typesetter.mathml(formula.tex, formula.display) + found[3]
            return f'<span class="nowrap">{html}</span>' if (found[1] or found[3]) and not formula.display else html

        text = replace_formulas(source.replace(_OPEN, ""), set_aside)
        for name, title in (("mistake", MISTAKE), ("details", DETAILS)):
            text = re.sub(rf"(?m)^([ \t]*/{{3,}} *{name}) *$", rf"\1 | {title.say(language)}", text)
        with self._lock:
            html = self._markdown.reset().convert(even_lists(text))
        html = _sanitise(html, folder)
        html = html.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
        return _TAG_OR_TOKEN.sub(restore, html)


def _sanitise(html: str, folder: str) -> str:
    def locate_figure(tag: str, attribute: str, value: str) -> str:
        path = figure_path(value, folder) if (tag, attribute) == ("img", "src") else None
        return f"figure:{path}" if path else value

    return nh3.clean(
        html,
        attributes=_ATTRIBUTES,
        attribute_filter=locate_figure,
        allowed_classes={"div": {"admonition", "mistake"}, "p": {"admonition-title"}},
        url_schemes={"http", "https", "mailto", "card"},
        link_rel=None,
    )
