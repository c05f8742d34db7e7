from contextlib import closing
from pathlib import Path

import click

from app.cli._environment import database_errors, load_settings


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Replace the database with the backup in FILE, keeping a copy of what it held. Stop the server first."""
    from app.services.operations.installation import connect, current_time
    from app.services.operations.restoring import restore

    settings = load_settings()
    with database_errors(), closing(connect(settings)) as db:
        restored = restore(db, file, settings, current_time())
    click.echo(f"Restored {restored.rows} rows.")
    for kept in restored.kept:
        click.echo(f"The previous data is kept in {kept}")
    if restored.course:
        followed = load_settings().content_dir
        click.echo(f"The backup's course is in {restored.course}")
        if followed != restored.course.resolve():
            click.echo(f"The server follows {followed} instead: copy the course there, or unset STATCARDS_CONTENT_DIR.")
