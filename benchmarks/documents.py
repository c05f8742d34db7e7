"""A student's report as a Word document: at the usual size, at ten times it, and past the limit."""

import json
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from flask.testing import FlaskClient

from app.paths import CONTENT
from benchmarks.harness import Row, duration, median_times
from benchmarks.installations import installed

ROWS, MOST_SECONDS, MOST_REFUSAL_SECONDS = 200, 3, 0.5
SECTIONS = {
    "describe": ["variance"],
    "correlation": ["matrix"],
    "ols": ["fit", "coefficients", "r-squared", "f-test", "t-test"],
    "diagnostics": ["white", "durbin-watson"],
    "collinearity": ["vif"],
}


def outline(rows: int, copies: int) -> str:
    """Each copy has a filter of its own, so that no calculation is shared between them."""
    values = np.random.default_rng(1).normal(10, 2, (rows, 4))
    values[:, 0] += values[:, 1:].sum(axis=1)
    table = "y,a,b,c\n" + "".join(",".join(f"{value:.3f}" for value in row) + "\n" for row in values)
    entries: list[dict[str, object]] = []
    for copy in range(copies):

        def excerpt(calculator: str, section: str, x: str = "abc", step: str = f"keep row > {copy}") -> object:
            fields = {"y": ["y"], "x": list(x), "steps": [step]}
            return {"calculator": calculator, "section": section, "table": "t", "fields": fields}

        entries += [
            {"text": "A few words. " * 50},
            {"models": [excerpt("ols", "model", x) for x in ("a", "ab", "abc")]},
        ]
        entries += [{"excerpt": excerpt(name, section)} for name, names in SECTIONS.items() for section in names]
    numbered = [{"id": str(place), **entry} for place, entry in enumerate(entries)]
    return json.dumps({"entries": numbered, "tables": {"t": {"text": table}}})


def download(client: FlaskClient, sent: str, status: int = 200) -> bytes:
    reply = client.post("/calc/my-report/docx?lang=en", data={"outline": sent})
    assert reply.status_code == status, reply.text
    return reply.data


def run() -> Iterator[Row]:
    with installed(CONTENT) as app:
        client = app.test_client()
        for rows, copies, most in ((ROWS, 1, 1), (10 * ROWS, 1, 1), (ROWS, 10, 10)):
            work = partial(download, client, outline(rows, copies))
            text = ZipFile(BytesIO(work())).read("word/document.xml").decode()
            assert "could not be" not in text
            (seconds,) = median_times(work)
            what = f"{12 * copies} parts with {text.count('<w:drawing>')} charts, {rows:,} rows"
            goal = most * MOST_SECONDS
            yield Row(what, duration(seconds), goal=duration(goal), met=seconds < goal)
        (seconds,) = median_times(partial(download, client, outline(ROWS, 100), 422))
        goal = MOST_REFUSAL_SECONDS
        yield Row("Refusing 1,200 parts", duration(seconds), goal=duration(goal), met=seconds < goal)
