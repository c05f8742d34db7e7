"""Counting what a class's logs hold, less what was undone."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Select, SQLColumnExpression, TextClause, and_, func, select, true

from app.db.accounts import User
from app.db.preparation import ExerciseAttempt
from app.db.reviews import CheckAnswer, Review, Void

Condition = ColumnElement[bool] | TextClause
Log = type[Review] | type[CheckAnswer] | type[ExerciseAttempt]


class Lines(NamedTuple):
    """What to count: the different values of `text` in some rows of a log, or the `items` that each value names."""

    text: SQLColumnExpression[str]
    only: Condition = true()
    items: Callable[[str], Iterable[str]] = lambda line: [line]


class Counts(NamedTuple):
    students: Counter[str]
    times: Counter[str]


def count(connection: Connection, members: Select, log: Log, *kinds: Lines) -> list[Counts]:
    """A student's lines of each kind come as one text, since a row for each costs several times more.

    The undone ones are few, and are taken off afterwards, which leaves the database only indexes to read.
    """
    texts = [func.aggregate_strings(kind.text, "\n") for kind in kinds]
    undone: dict[int, Sequence[Any]] = {}
    if log is Review or log is CheckAnswer:
        of_each_kind = (text.filter(kind.only) for text, kind in zip(texts, kinds, strict=True))
        query = undone_in(log, members).add_columns(*of_each_kind).group_by(Void.user_id)
        undone = {user_id: taken for user_id, *taken in connection.execute(query)}
    found = []
    for place, (text, kind) in enumerate(zip(texts, kinds, strict=True)):
        logged = connection.execute(of_each(members, select(text).where(log.user_id == User.id, kind.only)))
        own = ((lines, undone[user_id][place] if user_id in undone else None) for user_id, lines in logged if lines)
        found.append(_tallied(own, kind.items))
    return found


def of_each(members: Select, own: Select[Any]) -> Select[int, Any]:
    """Each member's id, and a figure that `own` selects by `User.id`. Grouping by student takes longer."""
    return select(User.id, own.scalar_subquery()).where(User.id.in_(members))


def undone_in(log: type[Review] | type[CheckAnswer], members: Select) -> Select[Any]:
    """Selects the student's id. The outer join makes SQLite start from the voids; one that fits no row gives nulls."""
    named = and_(log.user_id == Void.user_id, log.id == Void.review_id)
    return select(Void.user_id).outerjoin(log, named).where(Void.user_id.in_(members))


class _Coder(dict[str, bytes]):
    """Numbers the items. A line's numbers are kept packed, since joining bytes is the quickest way to an array."""

    def __init__(self, items: Callable[[str], Iterable[str]]) -> None:
        self._items = items
        self.numbers: dict[str, int] = {}

    def __missing__(self, line: str) -> bytes:
        numbers = [self.numbers.setdefault(item, len(self.numbers)) for item in self._items(line)]
        return self.setdefault(line, np.array(numbers, np.intp).tobytes())

    def times(self, text: str) -> NDArray[np.intp]:
        """Of each item that has been met so far."""
        packed = b"".join(map(self.__getitem__, text.split("\n")))
        return np.bincount(np.frombuffer(packed, np.intp), minlength=len(self.numbers))


def _tallied(texts: Iterable[tuple[str, str | None]], items: Callable[[str], Iterable[str]]) -> Counts:
    """From each student's logged and undone lines."""
    coder, sums = _Coder(items), np.zeros((2, 0), np.intp)
    for logged, undone in texts:
        times = coder.times(logged) - (coder.times(undone) if undone else 0)
        if added := times.size - sums.shape[1]:
            sums = np.pad(sums, ((0, 0), (0, added)))
        sums += times > 0, times
    return Counts(*(Counter(dict(zip(coder.numbers, row, strict=True))) for row in sums.tolist()))
