"""`statcards calc`: any calculator, in a terminal."""

import gc
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.locale import LANGUAGES, Language

if TYPE_CHECKING:
    from app.calculators.run.calculation import Calculation, Report
    from app.calculators.run.datasets import Source

# What joins the values of a repeated key, by its kind, if not a comma.
BETWEEN = {"steps": "\n", "statements": ";", "mapping": ";"}


@click.command("calc")
@click.argument("name")
@click.argument("arguments", nargs=-1, metavar="[FILE] [KEY=VALUE]...")
@click.option("--json", "as_json", is_flag=True, help="Print the API's answer instead of a report.")
@click.option("--lang", "language", type=click.Choice(LANGUAGES), default="en", help="The report's language.")
@click.option(
    "--docx", type=click.Path(dir_okay=False, path_type=Path), help="Write the report to this Word file instead."
)
def command(name: str, arguments: tuple[str, ...], as_json: bool, language: Language, docx: Path | None) -> None:
    """Run a calculator on FILE (CSV, Excel, ODS, Stata or SPSS; - for standard input), or on its own example.

    Lists are comma-separated: statcards calc ols wages.csv y=wage x=schooling,age

    Steps, equations and restrictions are given apart: "steps=keep age < 40" "steps=z = log(wage)"
    """
    gc.disable()  # loading makes many objects and little garbage, and takes longer than most calculations
    from app.calculators.output.terminal import Printer
    from app.calculators.run import datasets, registry
    from app.calculators.run.calculation import Calculation
    from app.calculators.run.parsing import parse_request
    from app.calculators.run.request import NamedDataSet
    from app.calculators.run.source import source_of
    from app.cli._environment import load_settings
    from app.course.file_kinds import DATA_FOLDER
    from app.problems import Problem

    gc.freeze()
    gc.enable()
    try:
        kinds = {key: control.kind for key, control in registry.find(name).input_model.controls().items()}
        fields = _fields(arguments, kinds)
        for key, listed in fields.items():
            if kinds.get(key) == "numbers" and isinstance(listed, str) and ";" not in listed:
                fields[key] = listed.replace(",", ";")
        request = parse_request(name, fields)
        is_named = isinstance(request.data, NamedDataSet)
        data_sets = datasets.in_folder(load_settings().content_dir / DATA_FOLDER) if is_named else {}
        source = source_of(request, data_sets)
        calculation = Calculation(request, source.table)
        report = calculation.report()
        if docx:
            _write_document(docx, calculation, source, report, language)
    except Problem as problem:
        place = f"{problem.field}: " if problem.field else ""
        raise click.ClickException(place + Printer(language).words(problem.message)) from None
    if as_json:
        click.echo(json.dumps(report.as_json(language), ensure_ascii=False))
    elif not docx:
        click.echo("\n".join(Printer(language).report(report)))


def _write_document(
    path: Path, calculation: "Calculation", source: "Source", report: "Report", language: Language
) -> None:
    from app.calculators.writeup.document import of_calculation

    path.write_bytes(of_calculation(calculation, source, report.outcomes, language))


def _fields(arguments: tuple[str, ...], kinds: Mapping[str, str]) -> dict[str, str | bytes]:
    from app.tables.limits import MOST_BYTES

    fields: dict[str, str | bytes] = {}
    for position, argument in enumerate(arguments):
        key, equals, value = argument.partition("=")
        if equals and key.isidentifier():
            between = BETWEEN.get(kinds.get(key, key), ",")
            fields[key] = f"{fields[key]!s}{between}{value}" if key in fields else value
        elif position:
            raise click.UsageError(f"{argument!r} is not KEY=VALUE; a file goes right after the calculator's name.")
        elif argument == Path(argument).name != "-" and not Path(argument).exists():
            fields["data"] = argument  # one of the course's data sets
        else:
            with click.open_file(argument, "rb") as file:
                fields["data"] = file.read(MOST_BYTES + 1)
    return fields
