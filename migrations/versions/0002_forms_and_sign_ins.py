"""Sent forms, ended sign-ins, whom a report is for, and ids of groups and reports that are never given out again."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# The instructors of the author's groups; of the archived ones only if the author has no other.
ADDRESS_REPORTS = """
INSERT INTO report_addressees (report_id, instructor_id)
SELECT DISTINCT report.id, attended.owner_id
FROM mistake_reports report
JOIN memberships listing ON listing.user_id = report.user_id
JOIN study_groups attended ON attended.id = listing.group_id
WHERE NOT attended.archived OR NOT EXISTS (
    SELECT 1 FROM memberships JOIN study_groups ON study_groups.id = memberships.group_id
    WHERE memberships.user_id = report.user_id AND NOT study_groups.archived
)
"""


def part_of_key(name: str, target: str) -> sa.Column:
    return sa.Column(name, sa.Integer, sa.ForeignKey(target, ondelete="CASCADE"), primary_key=True)


def never_reuse_ids() -> None:
    """SQLite must rebuild a table for this, and dropping the old one deletes the rows that refer to it."""
    op.execute("CREATE TABLE kept_memberships AS SELECT * FROM memberships")
    for table in ("study_groups", "mistake_reports"):
        with op.batch_alter_table(table, recreate="always", table_kwargs={"sqlite_autoincrement": True}):
            pass
    op.execute("INSERT OR IGNORE INTO memberships SELECT * FROM kept_memberships")
    op.drop_table("kept_memberships")


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        never_reuse_ids()
    op.create_table(
        "sent_forms",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("form", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sa.Column("outcome", sa.String),
    )
    op.create_table(
        "ended_sign_ins", part_of_key("user_id", "users.id"), sa.Column("digest", sa.String, primary_key=True)
    )
    op.create_table(
        "report_addressees", part_of_key("report_id", "mistake_reports.id"), part_of_key("instructor_id", "users.id")
    )
    op.execute(ADDRESS_REPORTS)
