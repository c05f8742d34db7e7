"""What commands take from the environment."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from app.db.database import Database
    from app.settings import Settings

HOST, PORT = "127.0.0.1", 8000


def load_settings() -> "Settings":
    from pydantic import ValidationError

    from app.settings import Settings

    try:
        return Settings()
    except ValidationError as invalid:
        # The values are left out: one of them may be a secret.
        reasons = (f"STATCARDS_{str(error['loc'][0]).upper()}: {error['msg']}" for error in invalid.errors())
        raise click.ClickException("\n".join(reasons)) from None


def site_address(settings: "Settings") -> str:
    """Where the links that a command writes lead."""
    return settings.public_url or f"http://{HOST}:{PORT}"


@contextmanager
def database_errors() -> Iterator[None]:
    from sqlalchemy.exc import DatabaseError

    from app.db.database import is_locked

    try:
        yield
    except DatabaseError as error:
        if is_locked(error):
            raise click.ClickException("The database is locked, perhaps by a restore. Try again after it.") from None
        raise click.ClickException(f"The database cannot be used: {error.orig}") from None
    except ModuleNotFoundError as error:
        if error.name != "psycopg":
            raise
        raise click.ClickException('PostgreSQL needs the "postgres" extra: pip install ".[postgres]"') from None


@contextmanager
def opened_database() -> Iterator["Database"]:
    """The configured database, migrated if it needs to be."""
    from app.services.operations.installation import current_time, open_database

    with database_errors(), closing(open_database(load_settings(), current_time())) as db:
        yield db
