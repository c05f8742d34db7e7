"""Reads a Moodle XML file and marks answers by it, following the rules of Moodle's importer and question types."""

import html
import re
from base64 import b64decode
from collections import defaultdict
from typing import NamedTuple
from xml.etree import ElementTree


class Number(NamedTuple):
    is_right: bool
    value: float
    tolerance: float
    feedback: str


def categories(file):
    """The questions under each path, which is parted at lone slashes."""
    found, path = defaultdict(list), None
    for question in ElementTree.fromstring(file):
        if question.get("type") == "category":
            parts = re.split("(?<!/)/(?!/)", question.findtext("category/text"))
            path = tuple(part.replace("//", "/").strip() for part in parts)
        else:
            found[path].append(question)
    return found


def variants(file, item):
    (found,) = [questions for path, questions in categories(file).items() if path[-1].endswith(f"[{item}]")]
    return found


def text(question, field="questiontext"):
    return question.findtext(f"{field}/text")


def pictures(field):
    """Those that its text shows."""
    files = {file.get("name"): b64decode(file.text) for file in field.findall("file")}
    return [files[name] for name in re.findall(r'src="@@PLUGINFILE@@/([^"]+)"', field.findtext("text"))]


def blanks(question):
    if question.get("type") == "numerical":
        return [[_number(answer) for answer in question.findall("answer")]]
    # A blank ends at the first brace with no backslash before it, and its alternatives at such tildes.
    written = re.findall(r"\{\d*:[A-Z_]+:(.*?)(?<!\\)\}", text(question), re.DOTALL)
    return [[_alternative(each) for each in re.split(r"(?<!\\)~", blank)] for blank in written]


def marked(blank, typed):
    """The first alternative that fits, or None."""
    value = float(typed.replace(",", "."))
    return next((number for number in blank if abs(value - number.value) <= number.tolerance + 1e-14), None)


def is_right(blank, typed):
    return bool((number := marked(blank, typed)) and number.is_right)


def _number(answer):
    value, tolerance = float(answer.findtext("text")), float(answer.findtext("tolerance"))
    return Number(answer.get("fraction") == "100", value, tolerance, text(answer, "feedback"))


def _alternative(written):
    mark, value, tolerance, feedback = re.fullmatch(r"(=|%0%)(-?[\d.]+):([\d.]+)#?(.*)", written, re.DOTALL).groups()
    feedback = html.unescape(feedback).replace(r"\}", "}").replace(r"\#", "#")
    return Number(mark == "=", float(value), float(tolerance), feedback)
