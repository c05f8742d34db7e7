"""A calculator turns an unexpected error into a polite message, so the suite watches the log for it."""

import logging

import pytest

from app.calculators.framework import bugs


class Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())

    def take(self) -> list[str]:
        taken, self.messages = self.messages, []
        return taken


COLLECTOR = Collector()
bugs.log.addHandler(COLLECTOR)


@pytest.fixture
def take_logged_bugs():
    """For a test that plants a bug: those that it takes do not fail it."""
    return COLLECTOR.take


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        result = yield
    finally:
        logged = COLLECTOR.take()
    if logged:
        pytest.fail("\n\n".join(dict.fromkeys(logged)), pytrace=False)
    return result
