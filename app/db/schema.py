"""The schema's version, and moving it forward.

Alembic is imported where it is used: it is large, and a worker never migrates.
"""

from functools import cache
from pathlib import Path

from sqlalchemy import Connection

from app import paths
from app.problems import Problem
from app.text import Text


class NewerSchema(Problem):
    wording = Text(
        "The data is from a newer release of Statcards (schema @version) and was left untouched. Upgrade Statcards."
    )


def versions() -> list[str]:
    """Every schema version that this release knows, oldest first."""
    return list(_versions_in(paths.MIGRATIONS))


@cache
def _versions_in(folder: Path) -> tuple[str, ...]:
    from alembic.script import ScriptDirectory

    return tuple(script.revision for script in ScriptDirectory(str(folder)).walk_revisions())[::-1]


def version_of(connection: Connection) -> str | None:
    from alembic.runtime.migration import MigrationContext

    return MigrationContext.configure(connection).get_current_revision()


def require_known(version: str | None) -> None:
    if version is not None and version not in versions():
        raise NewerSchema(version=version)


def upgrade(connection: Connection, version: str = "head") -> None:
    """Runs inside the caller's transaction, so a failed migration changes nothing."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, version)
