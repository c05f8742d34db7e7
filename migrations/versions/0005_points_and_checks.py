"""The points missed and the time spent in a review, and the log of answered checks."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("reviews", sa.Column("missed_points", sa.JSON))
    op.add_column("reviews", sa.Column("seconds", sa.Integer))
    for table in ("reviews", "schedules"):
        op.add_column(table, sa.Column("failed_check", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "check_answers",
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("card_id", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("correct", sa.Boolean, nullable=False),
        sa.Column("chance", sa.Double, nullable=False),
        sa.Column("option", sa.String),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("review_id", sa.String),
        sa.Column("seconds", sa.Integer),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.PrimaryKeyConstraint("user_id", "id", name="pk_check_answers"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_check_answers_user_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["card_id"], ["cards.id"], name="fk_check_answers_card_id"),
    )
    op.create_index("ix_check_answers_day", "check_answers", ["user_id", "day"])
    op.create_index("ix_check_answers_review", "check_answers", ["user_id", "review_id"])
