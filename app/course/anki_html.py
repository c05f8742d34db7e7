"""The HTML of an Anki field as Markdown."""

import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import quote, unquote

import nh3
from bs4 import Tag
from markdownify import MarkdownConverter

from app.course.plain_text import text_to_markdown, written_formula

_DELIMITERS = (
    (r"<anki-mathjax [^<>]*block[^<>]*>", "</anki-mathjax>", "display"),
    (r"<anki-mathjax[^<>]*>", "</anki-mathjax>", "inline"),
    (r"\[\$\$\]", r"\[/\$\$\]", "display"),
    (r"\[\$\]", r"\[/\$\]", "inline"),
    (r"\[latex\]", r"\[/latex\]", "text"),
    (r"(?<!\\)\\\[", r"\\\]", "display"),
    (r"(?<!\\)\\\(", r"\\\)", "inline"),
)
_TEX = re.compile(
    "|".join(f"{opening}((?:(?!{opening}|{closing}).)*+){closing}" for opening, closing, _ in _DELIMITERS),
    re.DOTALL | re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"</?(?:br|div|p)\b[^<>]*>")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|font|sub|sup)(?:\s[^<>]*=[^<>]*)?>")
_ATTRIBUTES = {"tex": {"mode", "source"}, "img": {"src", "alt"}, "a": {"href"}, "ol": {"start"}, "td": {"colspan"}}
_EMPHASIS = {"strong": "**", "em": "*"}


def html_to_markdown(html: str, picture_address: Callable[[str], str]) -> str:
    """`picture_address` gives the address in the card for a picture's name in Anki."""
    # The sanitiser closes and nests tags as Anki's browser does.
    well_formed = nh3.clean(_TEX.sub(_tex_element, html), tags=nh3.ALLOWED_TAGS | {"tex"}, attributes=_ATTRIBUTES)
    return _Converter(picture_address).convert(f"<div>{well_formed}</div>")


def _tex_element(found: re.Match[str]) -> str:
    """Anki's editor puts tags and entities inside a formula, where they mean only spaces and signs."""
    form = (found.lastindex or 1) - 1
    tex = unescape(_TAG.sub("", _LINE_BREAK.sub(" ", found[form + 1])))
    return f'<tex mode="{_DELIMITERS[form][2]}" source="{escape(" ".join(tex.split()))}"></tex>'


def _inline(tag: str) -> Callable[..., str]:
    """Stars mark up only whole words, and no mark crosses a paragraph's end, so elsewhere the tag stays."""

    def convert(_: MarkdownConverter, element: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags or element.find(("ul", "ol", "table", "pre", "blockquote")):
            return text
        neighbours = str(element.previous_sibling or " ")[-1] + str(element.next_sibling or " ")[0]
        is_words = re.fullmatch(r"[^\W_](?:[^*\n]*[^\W_])?", text) and not re.search(r"[\w<>]", neighbours)
        if tag in _EMPHASIS and is_words and parent_tags <= {"[document]", "div", "p", "ul", "ol", "li"}:
            return _EMPHASIS[tag] + text + _EMPHASIS[tag]
        return "\n".join(f"<{tag}>{line}</{tag}>" if line.strip() else line for line in text.split("\n"))

    return convert


class _Converter(MarkdownConverter):
    convert_b = convert_strong = _inline("strong")
    convert_i = convert_em = _inline("em")
    convert_s = convert_strike = convert_del = _inline("del")
    convert_u, convert_sub, convert_sup = _inline("u"), _inline("sub"), _inline("sup")

    def __init__(self, picture_address: Callable[[str], str]) -> None:
        # To wrap at no width is to read a newline as HTML does, as a space.
        super().__init__(bullets="-", heading_style="atx", table_infer_header=True, wrap=True, wrap_width=None)
        self._picture_address = picture_address

    def escape(self, text: str, parent_tags: set[str]) -> str:
        words = text.replace("\xa0", " ")
        markdown = " " * words.startswith(" ") + text_to_markdown(words.lstrip(" "))
        return markdown.replace("|", "&#124;") if "table" in parent_tags and "$" not in text else markdown

    def convert_br(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return ("<br>" if "_inline" in parent_tags else "\n\n") + text

    def convert_img(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        source = str(element.get("src", ""))
        address = quote(self._picture_address(unquote(source)), safe="/:")
        return f"![{text_to_markdown(' '.join(str(element.get('alt', '')).split()))}]({address})"

    def convert_tex(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        tex = str(element.get("source", ""))
        if element.get("mode") == "text" or not tex:
            return tex  # its formulas have their own delimiters, and `check` names any other command
        return written_formula(tex, element.get("mode") == "display", before=str(element.next_sibling or ""))
