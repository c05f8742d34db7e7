"""The site's HTML and a calculator's blocks as Moodle shows them: MathJax formulas, and pictures carried along."""

import hashlib
from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from mimetypes import guess_type
from pathlib import PurePosixPath

from app.calculators.framework.blocks import Block, Code, Conclusion, Grid, Note, Step, Values
from app.calculators.framework.calculator import Outcome
from app.calculators.output.markup import Writer
from app.charts import Chart, png
from app.course.course import Course
from app.course.render import relink, without_dead_links
from app.locale import Language
from app.services.exports.mathjax import with_mathjax
from app.text import say

CHART_WIDTH = 560
_TABLE = '<table class="table table-bordered" style="width: auto">'

Pictures = dict[str, bytes]


class Content:
    """For one question. Until a text is finished, a chart stands in it as one of the course's figures does."""

    def __init__(self, course: Course, language: Language) -> None:
        self._course, self._language = course, language
        self._writer = Writer(course.renderer.typesetter, language)
        self._charts: Pictures = {}

    def sections(self, outcomes: Iterable[Outcome]) -> str:
        return "".join(self._block(block) for outcome in outcomes for block in outcome.blocks)

    def with_files(self, html: str) -> tuple[str, Pictures]:
        """The finished text, and the files that it shows."""
        files: Pictures = {}

        def attach(path: str, picture: bytes) -> str:
            # Named by its content, since a path could tell a student which option is right.
            name = hashlib.sha256(picture).hexdigest()[:16] + PurePosixPath(path).suffix.lower()
            files[name] = picture
            return f"@@PLUGINFILE@@/{name}"

        return self._finished(html, attach), files

    def self_contained(self, html: str) -> str:
        """For the feedback inside a cloze, where Moodle keeps no files."""
        return self._finished(
            html, lambda path, picture: f"data:{guess_type(path)[0]};base64,{b64encode(picture).decode()}"
        )

    def _finished(self, html: str, address: Callable[[str, bytes], str]) -> str:
        def locate(path: str) -> str:
            picture = self._charts.get(path) or self._course.figures.get(path)
            return address(path, picture) if picture else ""

        html = without_dead_links(with_mathjax(html, self._course.macros), ())
        html = html.replace("<table>", _TABLE).replace('<div class="scroll">', '<div style="overflow-x: auto">')
        return relink(html, str, locate)

    def _block(self, block: Block) -> str:
        prose = self._writer.prose
        match block:
            case Chart():
                path = f"/chart-{len(self._charts)}.png"
                self._charts[path] = png.picture(block, self._language)
                title = escape(say(block.title, self._language))
                return f'<p><img src="figure:{path}" alt="{title}" width="{CHART_WIDTH}" class="img-fluid"></p>'
            case Values():
                rows = (f"<li>{prose(item.title)}: {prose(item.shown, item.digits)}</li>" for item in block.items)
                return f"<ul>{''.join(rows)}</ul>"
            case Step():
                return f"{self._line(block.title)}<p>{self._writer.working(block)}</p>{self._line(block.meaning)}"
            case Grid():
                omitted = block.omitted_note() if len(block.shown_rows()) < len(block) else None
                table = f'<div class="scroll">{self._writer.grid(block)}</div>'
                return self._line(block.title) + table + self._line(omitted)
            case Note() | Conclusion():
                return self._line(block.text)
            case Code():
                return f"<pre>{escape(block.text)}</pre>"
        return ""

    def _line(self, words: object) -> str:
        return f"<p>{self._writer.prose(words)}</p>" if words else ""
