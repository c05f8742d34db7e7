"""Misses in tickets, the time of a suspension, and an index that finds a card's latest reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("reviews", "schedules"):
        op.add_column(table, sa.Column("missed_in_ticket", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("card_marks", sa.Column("suspended_at", sa.DateTime))
    op.drop_index("ix_reviews_card", "reviews")
    op.create_index("ix_reviews_card", "reviews", ["user_id", "card_id", "mode", "at", "id"])
