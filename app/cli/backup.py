from contextlib import closing
from pathlib import Path

import click

from app.cli._environment import database_errors, load_settings


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def command(file: Path, overwrite: bool) -> None:
    """Write the whole database to FILE. Safe while the server runs."""
    from app.services.operations.backup import back_up
    from app.services.operations.installation import connect

    if file.exists() and not (overwrite and file.is_file()):
        raise click.ClickException(f"{file} exists. Give another name, or --overwrite for an ordinary file.")
    with database_errors(), closing(connect(load_settings())) as db:
        click.echo(f"Saved {back_up(db, file)} rows to {file}")
