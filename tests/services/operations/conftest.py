from datetime import date

import pytest
from sqlalchemy import select

from app.db.models import metadata
from app.services.operations import restoring

SAMPLES = {str: "Ёж\n'\"", int: 1, float: 0.1 + 0.2, bool: True, bytes: b"\0\xff", date: date(2030, 1, 2)}


@pytest.fixture
def full(db, student, clock):
    """A database with a row in every table, whichever tables there are."""
    student.grade("kepler")

    def sample(connection, column):
        if column.foreign_keys:
            return connection.scalar(select(next(iter(column.foreign_keys)).column))
        kind = type(column.type).__name__
        return {"UtcTime": clock(), "JSON": ["a"]}.get(kind) or SAMPLES[column.type.python_type]

    with db.transaction() as connection:
        for table in metadata.sorted_tables:
            if not connection.execute(select(table)).first():
                given = (column for column in table.columns if column is not table.autoincrement_column)
                connection.execute(table.insert(), {column.name: sample(connection, column) for column in given})
    return db


@pytest.fixture
def file(tmp_path):
    return tmp_path / "copy.jsonl.gz"


@pytest.fixture
def stop_app(app):
    """Closes the app's connections, as stopping a server does. Its next request opens them again."""
    return app.extensions["site"].db.close


@pytest.fixture
def restore(db, settings, clock, stop_app):
    def run(path):
        stop_app()
        return restoring.restore(db, path, settings, clock())

    return run
