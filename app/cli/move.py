from contextlib import closing

import click

from app.cli._environment import database_errors, load_settings


@click.command("move")
def command() -> None:
    """Copy the data folder's SQLite database to STATCARDS_DATABASE_URL. Stop the server first."""
    from app.services.operations.installation import connect, current_time
    from app.services.operations.restoring import move

    settings = load_settings()
    if not settings.database_url:
        raise click.ClickException("Set STATCARDS_DATABASE_URL to the database to move to.")
    local = settings.model_copy(update={"database_url": None})
    with database_errors(), closing(connect(local)) as source, closing(connect(settings)) as target:
        rows = move(source, target, settings, current_time())
    click.echo(f"Moved {rows} rows. {source.file} is left as it was, and is no longer used.")
