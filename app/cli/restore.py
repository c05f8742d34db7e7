from contextlib import closing
from pathlib import Path

import click

from app.cli._environment import database_errors, load_settings


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Replace the database with the backup in FILE, keeping a copy of what it held."""
    from app.services.operations.backup import restore
    from app.services.operations.installation import backups_folder, connect, current_time

    settings = load_settings()
    with database_errors(), closing(connect(settings)) as db:
        rows, kept = restore(db, file, backups_folder(settings), current_time())
    click.echo(f"Restored {rows} rows." + (f" The previous data is kept in {kept}" if kept else ""))
