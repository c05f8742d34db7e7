"""The cards that one visit to the Study page asks: the day's queue, or those picked for practice."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from app.course.course import Card, Course
from app.db.accounts import User
from app.db.database import Database
from app.scheduling.queue import Queue
from app.services.form_fields import Form, IntOrDefault
from app.services.study.daily_queue import Day, day_of

MOST_CARDS = 200  # a longer queue is sent in parts
OFFERED_MORE = 10


class Selection(Form):
    chapter: list[str] = Field(default_factory=list)
    practise: list[str] = Field(default_factory=list)
    more: IntOrDefault = 0
    """How far to go beyond the day's share."""
    first: str | None = None
    """A card to ask before the others, because its grade has just been undone."""


@dataclass(frozen=True, slots=True)
class Round:
    day: Day
    chapters: list[str]
    practised: list[str]
    more: int
    queue: Queue
    cards: list[Card]

    @property
    def further(self) -> int:
        """The `more` of the round that is offered when this one has no cards."""
        return self.day.taken_beyond_share() + OFFERED_MORE

    @property
    def further_count(self) -> int:
        return 0 if self.cards else len(self.day.queue(self.further).cards)


def round_of(db: Database, course: Course, user: User, selection: Selection, now: datetime) -> Round:
    """Chapters and cards that the course no longer has are passed over, so an old link still opens."""
    chapters = [chapter for chapter in selection.chapter if chapter in course.chapters]
    practised = [card_id for card_id in dict.fromkeys(selection.practise) if card_id in course.cards]
    more = max(selection.more, 0)
    day = day_of(db, course, user, now, chapters)
    queue = Queue(practised) if practised else day.queue(more)
    in_order = sorted(queue.cards, key=lambda card_id: card_id != selection.first)
    cards = [course.cards[card_id] for card_id in in_order[:MOST_CARDS]]
    return Round(day, chapters, practised, more, queue, cards)
