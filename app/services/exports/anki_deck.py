"""The course as an Anki deck. Importing a later export updates the cards and keeps their schedules."""

import re
import tempfile
import zlib
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from html import escape, unescape
from pathlib import Path

import genanki

from app.course.course import Card, Course
from app.course.render import relink
from app.locale import Language
from app.text import Text

# Anki updates a note in place only while its type's id and fields stay as they are.
NOTE_TYPE = genanki.Model(
    1_729_360_411,
    "Statcards",
    fields=[{"name": "Question"}, {"name": "Answer"}, {"name": "Links"}],
    templates=[
        {"name": "Card", "qfmt": "<h2>{{Question}}</h2>", "afmt": '{{FrontSide}}<hr id="answer">{{Answer}}{{Links}}'}
    ],
    css=".card { max-width: 40em; margin: 1em auto; padding: 0 1em; font: 18px/1.5 system-ui; text-align: left; }"
    " summary, .admonition-title { font-weight: bold; } img { max-width: 100%; } td, th { padding: 0 .5em; }"
    " mjx-container[display], .scroll { overflow: auto hidden; }",
)
_FORMULA = re.compile(r'<span class="math( display)?" data-tex="([^"]*)">.*?</span>', re.DOTALL)


def anki_deck(course: Course, language: Language, site: str, now: datetime) -> bytes:
    """`site` is the server's address, which links to cards and calculators lead to."""
    media: dict[str, bytes] = {}

    def figure_name(path: str) -> str:
        name = "statcards-" + re.sub(r"[^\w.]", "-", path)
        if path in course.figures:
            media[name] = course.figures[path]
        return name

    def field(html: str) -> str:
        return relink(_with_mathjax(html, course.macros), partial(_card_url, site), figure_name)

    decks = []
    for chapter in course.chapters.values():
        name = f"{course.title.say(language)}::{chapter.number:02} {chapter.text(language).title}"
        decks.append(genanki.Deck(2**30 + zlib.crc32(name.encode()) % 2**30, name))
        for card in chapter.cards:
            fields = [field(card.title_html(language)), field(card.body_html(language)), _links(card, language, site)]
            note = genanki.Note(NOTE_TYPE, fields, tags=[re.sub(r"\s", "_", chapter.id)])
            note.guid = genanki.guid_for("statcards", card.id)
            note.due = sum(len(deck.notes) for deck in decks)
            decks[-1].add_note(note)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in media.items():
            (folder / file).write_bytes(content)
        package = genanki.Package(decks, [str(folder / file) for file in media])
        package.write_to_file(folder / "deck.apkg", timestamp=now.timestamp())
        return (folder / "deck.apkg").read_bytes()


def _with_mathjax(html: str, macros: Mapping[str, str]) -> str:
    """Anki typesets TeX itself, but knows none of the course's macros, so each formula defines those it uses."""

    def definitions(tex: str, known: set[str]) -> str:
        written = ""
        for name, body in macros.items():
            command = "\\" + name
            if name not in known and re.search(re.escape(command) + "(?![a-zA-Z])", tex):
                known.add(name)
                parameters = "".join(sorted(set(re.findall(r"#\d", body))))
                written += definitions(body, known) + rf"\def{command}{parameters}{{{body}}}"
        return written

    def formula(found: re.Match[str]) -> str:
        tex = unescape(found[2])
        source = escape(definitions(tex, set()) + tex, quote=False)
        return rf"\[{source}\]" if found[1] else rf"\({source}\)"

    return _FORMULA.sub(formula, html)


def _card_url(site: str, card_id: str) -> str:
    return f"{site}/cards/{card_id}"


def _links(card: Card, language: Language, site: str) -> str:
    links = {_card_url(site, card.id): Text("Open the card")}
    if card.calculator:
        links[f"{site}/calc/{card.calculator}?card={card.id}"] = Text("Try it")
    anchors = [f'<a href="{escape(url)}">{text.say(language)}</a>' for url, text in links.items()]
    return "<p>" + " · ".join(anchors) + "</p>"
