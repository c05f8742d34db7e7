from pathlib import Path

import click


@click.command("new")
@click.argument("chapter", type=click.Path(file_okay=False, path_type=Path))
@click.argument("question")
@click.option("--number", type=click.IntRange(0, 1_000_000), help="Its number in the exam's list.")
def command(chapter: Path, question: str, number: int | None) -> None:
    """Start a card, with a fresh id, in a CHAPTER's folder.

    Students do not see it until it has an answer.
    """
    from app.services.content import authoring

    click.echo(authoring.start_card(chapter, question, number))
