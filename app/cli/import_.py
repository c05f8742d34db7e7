from pathlib import Path
from textwrap import shorten
from typing import Any

import click

from app.cli.check import report_faults

SHOWN_CARDS = 3


@click.command("import")
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("course", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--chapter", help="The chapter for rows that name none; by default Anki's deck, or the file's name.")
@click.option("--sheet", help="The workbook's sheet; by default the one with the headings, or the only one.")
@click.option("--question", metavar="COLUMN", help="The column of questions: its heading, letter or number.")
@click.option("--answer", "answers", metavar="COLUMN", multiple=True, help="The column of answers; repeat it to join.")
@click.option("--header", is_flag=True, help="Skip the first row of two columns with other headings.")
@click.option("--markup", type=click.Choice(["text", "html", "markdown"]), help="What the cells are written in.")
@click.option(
    "--media",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of Anki's pictures; by default the table's own.",
)
@click.option("--separator", type=click.Choice(["tab", "semicolon", "comma", "bar"]))
@click.option("--encoding", type=click.Choice(["utf-8", "utf-16", "cp1251", "cp1252"]))
@click.option("--dry-run", is_flag=True, help="Show what would be imported, and write nothing.")
def command(table: Path, course: Path, chapter: str | None, dry_run: bool, **options: Any) -> None:
    """Turn a TABLE of questions and answers into card files in a COURSE's folder.

    It is XLSX, ODS, CSV, or a text export of Anki or Quizlet. It has two columns, or the headings Question, Answer
    and, if you like, Chapter and Number.
    """
    from app.services.content.importing import plan_import, write_cards
    from app.services.content.question_table import Choices, read_questions
    from app.tables.options import ReadOptions

    choices = Choices(
        question=options.pop("question"),
        answers=options.pop("answers"),
        markup=options.pop("markup"),
        media=options.pop("media") or table.parent,
        decks_are_chapters=not chapter,
    )
    questions = read_questions(table.read_bytes(), ReadOptions(**options), choices)
    plan = plan_import(course, questions.entries, chapter or table.stem)

    for decision in questions.reading:
        click.echo(decision.say("en"))
    for title in plan.new_chapters:
        click.echo(f"New chapter: {title}")
    for entry in plan.entries[:SHOWN_CARDS]:
        click.echo(f"\n  Row {entry.row}: {_opening(entry.question)}\n    {_opening(entry.answer)}")
    click.echo()
    for remark in questions.remarks:
        click.echo(f"Check {remark.say('en')}")
    for reason in plan.skipped:
        click.echo(f"Skipped {reason.say('en')}")
    if dry_run:
        click.echo(f"Cards to write: {len(plan.entries)}")
        return
    written = write_cards(course, plan)
    click.echo(f"Cards written: {len(written)}")
    report_faults(course, tuple(path.relative_to(course).as_posix() for path in written), "en")


def _opening(text: str) -> str:
    from app.course.plain_text import as_read

    return shorten(as_read(text), 200, placeholder=" …")
