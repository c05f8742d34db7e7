"""The latest edits of a note, so that one which arrives again is not merged again."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("card_marks", sa.Column("note_edits", sa.JSON))
