from dataclasses import replace
from os.path import relpath
from pathlib import Path

import click

from app.cli._environment import load_settings
from app.locale import LANGUAGES, Language


@click.command("check")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, metavar="PREFIX", help="Check only paths that start so, such as 03-.")
@click.option("--lang", "language", type=click.Choice(LANGUAGES), default="en", help="The language of the messages.")
def command(folder: Path | None, only: tuple[str, ...], language: Language) -> None:
    """Report every fault in the course's files."""
    report_faults(folder or load_settings().content_dir, only or ("",), language)


def report_faults(folder: Path, only: tuple[str, ...], language: Language) -> None:
    """Exits with 1 if there is a fault."""
    from app.services.content.checking import check_folder

    cards, faults = check_folder(folder, only)
    shown = Path(relpath(folder)) if folder.is_relative_to(Path.cwd()) else folder
    for fault in faults:
        click.echo(replace(fault, path=str(shown / fault.path)).say(language))
    warnings = sum(fault.warning for fault in faults)
    click.echo(f"cards: {cards}, faults: {len(faults) - warnings}, warnings: {warnings}", err=True)
    if len(faults) > warnings:
        raise SystemExit(1)
