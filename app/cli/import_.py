from pathlib import Path
from typing import Any

import click

from app.cli.check import report_faults


@click.command("import")
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("course", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--chapter", help="The chapter for rows that name none; by default the table's file name.")
@click.option("--sheet", help="The workbook's sheet; by default the first that holds a table.")
@click.option("--header", is_flag=True, help="Skip the first row of two columns with other headings.")
@click.option("--separator", type=click.Choice(["tab", "semicolon", "comma", "bar"]))
@click.option("--encoding", type=click.Choice(["utf-8", "utf-16", "cp1251", "cp1252"]))
def command(table: Path, course: Path, chapter: str | None, **options: Any) -> None:
    """Turn a CSV or XLSX TABLE of questions and answers into card files in a COURSE's folder.

    The table has two columns, or the headings Question, Answer and, if you like, Chapter and Number.
    """
    from app.services.content.authoring import import_cards
    from app.services.content.question_table import read_questions
    from app.tables.options import ReadOptions

    entries = read_questions(table.read_bytes(), ReadOptions(**options))
    written, skipped = import_cards(course, entries, chapter or table.stem)
    for reason in skipped:
        click.echo(f"Skipped {reason.say('en')}")
    click.echo(f"Cards written: {len(written)}")
    report_faults(course, tuple(path.relative_to(course).as_posix() for path in written), "en")
