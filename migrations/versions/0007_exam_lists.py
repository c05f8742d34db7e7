"""An exam's own list of questions, for a group and for a student's plan."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for table in ("study_groups", "exam_plans"):
        op.add_column(table, sa.Column("questions", sa.JSON))
        op.add_column(table, sa.Column("by_list", sa.Boolean, nullable=False, server_default=sa.false()))
        op.add_column(table, sa.Column("list_draft", sa.JSON))
