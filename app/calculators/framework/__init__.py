"""What a calculator is declared with."""

from app.calculators.framework.blocks import Block, Blocks, Col, Conclusion, Data, Grid, Note, Step, Value, Values
from app.calculators.framework.calculator import Calculator, Limits, Topic, once, section
from app.calculators.framework.cells import interval, out_of, percentage, short_p_value, shown_as, with_error
from app.calculators.framework.generator import Generator
from app.calculators.framework.hypothesis_report import density_chart, null_symbol, test_report, test_values
from app.calculators.framework.inputs import (
    Inputs,
    TableInputs,
    choice,
    choices,
    column,
    columns,
    flag,
    mapping,
    number,
    numbers,
    seed,
    significance,
    slider,
    tails,
    words,
)
from app.calculators.framework.notation import Numbers, Tex, terms
from app.calculators.framework.questions import Group

__all__ = [
    "Block",
    "Blocks",
    "Calculator",
    "Col",
    "Conclusion",
    "Data",
    "Generator",
    "Grid",
    "Group",
    "Inputs",
    "Limits",
    "Note",
    "Numbers",
    "Step",
    "TableInputs",
    "Tex",
    "Topic",
    "Value",
    "Values",
    "choice",
    "choices",
    "column",
    "columns",
    "density_chart",
    "flag",
    "interval",
    "mapping",
    "null_symbol",
    "number",
    "numbers",
    "once",
    "out_of",
    "percentage",
    "section",
    "seed",
    "short_p_value",
    "shown_as",
    "significance",
    "slider",
    "tails",
    "terms",
    "test_report",
    "test_values",
    "with_error",
    "words",
]
