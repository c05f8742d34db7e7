"""A schedule tells whether its card was failed on its first day, which spares a group's pages reading the log."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

# A move to another time zone can date a review before an earlier one, and it then counts on that one's day.
FAILED = """
UPDATE schedules SET failed_at_first_sight = TRUE WHERE EXISTS (
    SELECT 1 FROM reviews AS again
    WHERE again.user_id = schedules.user_id AND again.card_id = schedules.card_id
        AND rating = 1 AND day <= schedules.first_day AND mode = 'study' AND NOT again.failed_check
        AND NOT EXISTS (SELECT 1 FROM voids WHERE voids.user_id = again.user_id AND review_id = again.id)
        AND schedules.first_day = (
            SELECT max(day) FROM reviews
            WHERE reviews.user_id = again.user_id AND reviews.card_id = again.card_id AND reviews.mode = 'study'
                AND (reviews.at, reviews.id) <= (again.at, again.id)
                AND NOT EXISTS (SELECT 1 FROM voids WHERE voids.user_id = reviews.user_id AND review_id = reviews.id)
        )
)
"""


def upgrade() -> None:
    op.add_column(
        "schedules", sa.Column("failed_at_first_sight", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.execute(FAILED)
    if op.get_bind().dialect.name == "sqlite":
        # No table refers to this one, so rebuilding it deletes nothing.
        with op.batch_alter_table("schedules", recreate="always", table_kwargs={"sqlite_with_rowid": False}):
            pass
    only = sa.text("rating = 1")
    op.drop_index("ix_reviews_failed", "reviews")
    columns = ["user_id", "card_id", "rating"]
    op.create_index("ix_reviews_failed", "reviews", columns, sqlite_where=only, postgresql_where=only)
