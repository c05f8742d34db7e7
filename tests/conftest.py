"""Fixtures that every part of the suite shares."""

import gc
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each server and command that a test starts compiles the app

import pytest
from hypothesis import settings

from tests.calculations import calculation_of

pytest_plugins = ["tests.logged_bugs", "tests.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def calculate():
    """Runs a calculator and gives the values that the API would."""
    return lambda name, /, **inputs: calculation_of(name, inputs).report().values


@pytest.fixture(scope="session")
def csv_of():
    def written(**columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        return "".join(",".join(map(str, row)) + "\n" for row in rows)

    return written


def pytest_sessionstart():
    gc.disable()


def pytest_collection_finish():
    """Or a fifth of the time goes on searching the loaded libraries for garbage."""
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests also wait: for a disk, a server or a browser's frame."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "new_postgres_url" in item.fixturenames:
            item.add_marker("postgres")
        # A browser on a shared machine now and then misses a deadline. The summary names each test that ran twice.
        if os.environ.get("CI") and "browser" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))
