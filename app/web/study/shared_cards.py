"""A card that a student has never met looks the same to everyone, so a class that starts together renders it once."""

from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary

from flask import g, request

from app.course.course import Course
from app.web.core.context import course

_rendered: WeakKeyDictionary[Course, dict[Hashable, str]] = WeakKeyDictionary()


def rendered_once(*key: Hashable, caller: Callable[[], str]) -> str:
    """For a template's `call` block. Its body may depend only on the key, the course and the language."""
    known = _rendered.setdefault(course(), {})
    key = (*key, g.language, request.script_root)
    if key not in known:
        known[key] = caller()
    return known[key]
