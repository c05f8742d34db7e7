"""A Russian CSV fitted on the regression's page through real HTTP, beside pandas and statsmodels in-process."""

import csv
import io
import json
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.regression.linear_model import RegressionResults
from statsmodels.stats.diagnostic import het_breuschpagan
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from app.web.core.admission import HELD_TABLE
from benchmarks.harness import Row, duration, median_times
from scripts.servers import HOST, free_port, statcards_server

FIRST_GOAL, LATER_GOAL = 1.5, 0.25
GOAL_ROWS = 100_000
CHANGES = 40
LETTERS = str.maketrans("0123456789", "авеиклнорс")
PAUSE_SECONDS = 0.1  # less than a student takes; the server collects its garbage after it has answered
PAGE, API = "/calc/ols/update?lang=ru", "/api/v1/calculators/ols"


@dataclass(frozen=True)
class Case:
    """Windows-1251, semicolons, decimal commas, gaps, a column of dates and one of quoted names."""

    title: str
    rows: int
    regressors: int = 19
    decimals: int = 10
    firms: int = 500
    dates: tuple[str, str] = ("%d.%m.%Y", "D")
    quoting: int = csv.QUOTE_MINIMAL
    spelled: bool = False
    """Whether firms differ in their letters, as real ones do, rather than in a number."""

    @property
    def names(self) -> list[str]:
        return [f"x{number + 1}" for number in range(self.regressors)]

    @cached_property
    def content(self) -> bytes:
        rng = np.random.default_rng(1)
        frame = pd.DataFrame(rng.normal(size=(self.rows, self.regressors)), columns=self.names)
        frame["y"] = frame.sum(axis=1) + rng.normal(size=self.rows)
        frame.loc[::50, "x1"] = np.nan
        firms = [f"-{firm}" for firm in rng.integers(self.firms, size=self.rows)]
        frame.insert(0, "Фирма", [f'ООО "Заря{firm.translate(LETTERS) if self.spelled else firm}"' for firm in firms])
        written, step = self.dates
        frame.insert(0, "Дата", pd.date_range("1800-01-01", periods=self.rows, freq=step).strftime(written))
        text = frame.round(self.decimals).to_csv(
            index=False, sep=";", decimal=",", quoting=self.quoting, lineterminator="\r\n"
        )
        return text.encode("cp1251")


CASES = [
    *(Case("20 numeric columns", rows) for rows in (1_000, 10_000, GOAL_ROWS)),
    Case("6 columns of 2 decimals", GOAL_ROWS, regressors=5, decimals=2),
    Case(
        "11 columns in full precision, all quoted, hourly",
        GOAL_ROWS,
        regressors=10,
        decimals=17,
        firms=80,
        dates=("%Y-%m-%d %H:%M", "h"),
        quoting=csv.QUOTE_ALL,
    ),
    Case("6 columns, and most names met once", GOAL_ROWS, regressors=5, decimals=2, firms=10**6),
    Case("the same, and names differ in letters", GOAL_ROWS, regressors=5, decimals=2, firms=10**6, spelled=True),
]


def bare_fit(case: Case) -> RegressionResults:
    style = {"sep": ";", "decimal": ",", "encoding": "cp1251", "parse_dates": ["Дата"], "date_format": case.dates[0]}
    frame = pd.read_csv(io.BytesIO(case.content), **style)
    return sm.OLS(frame["y"], sm.add_constant(frame[case.names]), missing="drop").fit()


def summary(case: Case) -> object:
    """Most of what the page shows: the table, with Jarque-Bera's test; Breusch and Pagan's; RESET; the largest VIF."""
    fit = bare_fit(case)
    y, design, fitted = fit.model.endog, fit.model.exog, fit.fittedvalues.to_numpy()
    reset = sm.OLS(y, np.column_stack([design, fitted**2, fitted**3])).fit().compare_f_test(fit)
    inflation = np.linalg.inv(np.corrcoef(design[:, 1:].T)).diagonal().max()
    return fit.summary().as_html(), het_breuschpagan(fit.resid, design), reset, inflation


def form(names: list[str], **files: bytes) -> tuple[str, bytes]:
    fields = [("y", "y"), *(("x", name) for name in names)]
    uploads = [(field, FileStorage(io.BytesIO(content), "table.csv")) for field, content in files.items()]
    return encode_multipart(MultiDict([*fields, *uploads]))


def post(server: HTTPConnection, path: str, sent: tuple[str, bytes], ticket: str = "new") -> tuple[HTTPResponse, bytes]:
    headers = {"Content-Type": f'multipart/form-data; boundary="{sent[0]}"', HELD_TABLE: ticket}
    server.request("POST", path, sent[1], headers | ({"Accept-Encoding": "br"} if path == PAGE else {}))
    reply = server.getresponse()
    content = reply.read()
    if reply.status != 200:
        raise RuntimeError(f"{path} answered {reply.status}")
    return reply, content


def rows_of(case: Case, server: HTTPConnection) -> Iterator[Row]:
    upload = partial(post, server, PAGE, form(case.names, file=case.content))
    first, peer, bare = median_times(upload, partial(summary, case), partial(bare_fit, case), seconds=6)
    ticket = upload()[0].headers[HELD_TABLE]
    # The table that the page has had read is the one that pandas read.
    values = json.loads(post(server, API, form(case.names), ticket)[1])["values"]
    np.testing.assert_allclose(values["standard_errors"], bare_fit(case).bse, rtol=1e-8)
    times = []
    for change in range(CHANGES):
        sent = form([name for name in case.names if name != case.names[change % case.regressors]])
        time.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        post(server, PAGE, sent, ticket)
        times.append(time.perf_counter() - start)
    first_fit = f"First fit: {case.rows:,} rows, {case.title}, {len(case.content) / 1e6:.2g} MB"
    later = float(np.percentile(times, 95))
    for work, ours, goal in ((first_fit, first, FIRST_GOAL), ("A later change, 95th percentile", later, LATER_GOAL)):
        is_judged = case.rows == GOAL_ROWS
        yield Row(
            work,
            duration(ours),
            f"Read, fit, summary, three tests and VIF: {duration(peer)}; only read and fit: {duration(bare)}",
            f"{ours / peer:.2g}x as long with checks; {ours / bare:.2g}x bare",
            f"at most {goal}x with checks" if is_judged else "",
            ours <= goal * peer if is_judged else None,
        )


def run() -> Iterator[Row]:
    port = free_port()
    with tempfile.TemporaryDirectory() as folder, statcards_server(port, Path(folder) / "data", workers=1):
        server = HTTPConnection(HOST, port)
        for case in CASES:
            yield from rows_of(case, server)
        server.close()
