"""An error that no calculator meant to raise is the program's own: it is logged, and the reader is told so."""

import logging
import traceback

from app.problems import Problem
from app.text import Text

log = logging.getLogger(__name__)


class Bug(Problem):
    wording = Text("Statcards failed to compute this. The fault is in the program, not in your data, and was logged.")


def logged_bug(error: Exception, place: str) -> Bug:
    # An error's own message can quote a student's cells, so only its type and its frames are kept.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("bug in %s: %s\n%s", place, type(error).__name__, frames.rstrip())
    return Bug()
