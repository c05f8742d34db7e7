"""When each note of the Anki deck last changed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "anki_note_versions",
        sa.Column("note", sa.String, primary_key=True),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
    )
