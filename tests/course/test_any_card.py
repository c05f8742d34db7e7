"""Whatever a card holds, every page can be served; and a card that `check` passes loses none of its words."""

import io
import random
import re
import sqlite3
import time
import zipfile
from contextlib import closing
from html import unescape

import pytest

from app.course.last_good import select_files
from app.services.content.checking import check_folder

PIECES = [
    *["\n", "\n\n", "\n> ", "\n- ", "\n1. ", "\n## ", "|", "*", "**", "_", "`", "<", ">", "&", "[", "]", "(", "{", "%"],
    *["$x_1$", "$$a<b$$", r"\(y^2\)", r"\[z_i\]", r"$$a\\b$$", r"$$c \tag{1}$$", r"\begin{align}a&=b\end{align}"],
    *["\n> $$\n> a\n> $$\n", r"$\mbox{a}$", "$", r"\$", r"\(", r"\]", r"\textit{a}", "$5%$", r"$\nothing$"],
    *["a<b", "a<i", "c>d", "<b>", "</b>", "<br>", "&#xe000;0&#xe001;", "\ue000", "&#31;", "\x1f", "\x00", "![[a]]"],
    *["[a](card:seasons)", "![a](lost.png)", "\n/// details\n", "\n///\n", "\n\n| a | b |\n|---|---|\n"],
]
OVER_LIMITS = {
    "braces": "$" + "{" * 2000 + "x" + "}" * 2000 + "$",
    "unclosed braces": "$" + "{" * 25_000 + "$",
    "commands": "$" + r"\hat" * 5000 + " x$",
    "roots": "$" + r"\sqrt" * 600 + " x$",
    "definition": r"$\def\a#1{\a{#1#1}}\a x$",
    "endless macro": r"$\loop$",
    "macro as its own argument": r"$\twice\twice$",
    "doubling macro": "$" + r"\twice{" * 40 + "x" + "}" * 40 + "$",
    "quotations": ">" * 3000 + " a",
    "lists": "- " * 3000 + "a",
    "links": "[a](" * 5000,
    "cells": "|a" * 1000 + "\n" + "|-" * 1000 + "\na" * 5000,
    "repeated link": "[a]: https://example.org/" + "b" * 20_000 + "\n\n" + "[a] " * 5000,
    "paragraph": "*a* " * 50_000,
}


def write_card(content, name, text, front_matter=""):
    (content / f"1-sky/{name}.md").write_text(f"---\nid: {name}\n{front_matter}---\n# Is {name} shown?\n\n{text}\n")


def everywhere(client, tmp_path):
    """The text of each page that shows whole answers, after proving that the others are served too."""
    for address in ("/cards", "/search?q=shown", "/api/v1/cards"):
        assert client.get(address).status_code == 200
    with zipfile.ZipFile(io.BytesIO(client.get("/export/anki").data)) as deck:
        collection = deck.extract("collection.anki2", tmp_path)
    with closing(sqlite3.connect(collection)) as notes:
        fields = [note for (note,) in notes.execute("SELECT flds FROM notes")]
    assert {note.count("\x1f") for note in fields} == {2}
    return client.get("/cards?open=1").text, client.get("/print?answers=full").text, "".join(fields)


def test_a_card_that_passes_keeps_every_word_and_no_card_breaks_a_page(content, resync, client, tmp_path):
    rng, words = random.Random(12), {}
    for card in range(300):
        words[f"card-{card}"] = [f"w{card}n{place}q" for place in range(rng.randint(2, 6))]
        write_card(content, f"card-{card}", " ".join(f"{word} {rng.choice(PIECES)}" for word in words[f"card-{card}"]))
    resync()

    faulty = {fault.path for fault in check_folder(content)[1]}
    passed = [name for name in words if f"1-sky/{name}.md" not in faulty]

    assert 100 < len(passed) < 250
    for page in everywhere(client, tmp_path):
        visible = set(re.findall(r"w\d+n\d+q", unescape(re.sub(r"<[^>]*>", "", page))))
        assert [name for name in passed if not visible.issuperset(words[name])] == []


def test_a_card_over_a_limit_is_named_and_shown_as_typed_without_a_stall(content, resync, client, tmp_path):
    (content / "course.yml").write_text(
        "title: T\nlanguages: [en]\nmacros: {au: AU, loop: '{{{{\\loop}}}}', twice: '#1#1'}"
    )
    for name, text in OVER_LIMITS.items():
        write_card(content, name.replace(" ", "-"), f"Before.\n\n{text}")
    started = time.process_time()

    resync()
    faults = [fault for fault in check_folder(content)[1] if not fault.warning and fault.line == 8]
    page = unescape(everywhere(client, tmp_path)[0])

    assert len({fault.path for fault in faults}) == len(OVER_LIMITS)
    assert [name for name, text in OVER_LIMITS.items() if text.strip("$ ").partition("\n\n")[0] not in page] == []
    assert time.process_time() - started < 20


@pytest.mark.parametrize(
    "front_matter",
    [
        "tags: " + "[" * 500 + "]" * 500 + "\n",
        "tags: &a [*a]\n",
        "tags: [&a0 x, " + ", ".join(f"&a{level + 1} [*a{level}, *a{level}]" for level in range(40)) + "]\n",
    ],
    ids=["deep", "endless", "doubling"],
)
def test_front_matter_over_a_limit_is_refused_even_if_it_was_stored(content, front_matter):
    write_card(content, "huge", "A", front_matter)
    files = {"course.yml": b"title: T", "1-sky/huge.md": (content / "1-sky/huge.md").read_bytes()}

    chosen, (fault,) = select_files(files, previous=files)

    assert (list(chosen), fault.line, "too deeply" in fault.say("en")) == (["course.yml"], 3, True)
