from pathlib import Path

import click

from app.locale import LANGUAGES, Language


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--blank", "title", metavar="TITLE", help="Start an empty course with this title instead.")
@click.option("--lang", "language", type=click.Choice(LANGUAGES), default="en", help="An empty course's language.")
def command(folder: Path, title: str | None, language: Language) -> None:
    """Copy the bundled course into FOLDER for editing."""
    from app.services.content import authoring

    if title:
        authoring.start_blank_course(folder, title, language)
    else:
        authoring.copy_bundled_course(folder)
    click.echo(f"Done. To serve it, set STATCARDS_CONTENT_DIR={folder.resolve()}")
