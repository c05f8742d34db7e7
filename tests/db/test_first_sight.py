"""Migration 0013 works out in SQL what replaying the log gives."""

from datetime import timedelta
from uuid import uuid4

import pytest
from sqlalchemy import select, text

from app.db import schema
from app.db.reviews import Schedule
from app.scheduling.memory import AGAIN, GOOD
from app.services.study import reviews

WEST, EAST = "Etc/GMT+12", "Etc/GMT-12"  # a day apart at any hour


@pytest.mark.parametrize(
    ("grades", "undone", "failed"),
    [
        ([(GOOD, WEST), (AGAIN, WEST)], None, True),
        ([(GOOD, WEST), (AGAIN, WEST)], 1, False),
        ([(GOOD, WEST), (AGAIN, EAST)], None, False),
        ([(GOOD, EAST), (AGAIN, WEST)], None, True),
        ([(GOOD, WEST), (GOOD, EAST), (AGAIN, WEST)], None, False),
        ([(GOOD, WEST), (GOOD, EAST), (AGAIN, WEST)], 1, True),
    ],
)
def test_the_migration_and_a_replay_agree_across_time_zones_and_undoing(
    db, course, student, clock, grades, undone, failed
):
    user, ids, flag = student.user, [uuid4() for _ in grades], select(Schedule.failed_at_first_sight)
    for place, (rating, zone) in enumerate(grades):
        user.time_zone, now = zone, clock() + timedelta(seconds=place)
        reviews.record(db, course, user, reviews.Grade(id=ids[place], card="kepler", rating=rating), now)
    if undone is not None:
        reviews.undo(db, user, ids[undone], now)

    with db.transaction() as connection:
        replayed = connection.scalar(flag)
        connection.execute(text("ALTER TABLE schedules DROP COLUMN failed_at_first_sight"))
        connection.execute(text("UPDATE alembic_version SET version_num = '0012'"))
        schema.upgrade(connection, "0013")

        assert replayed is connection.scalar(flag) is failed
