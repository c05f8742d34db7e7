"""Connections and transactions, the same on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Insert, Table, create_engine, event, func, inspect, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, TimeoutError
from sqlalchemy.orm import Session

from app.db.base import Base
from app.db.models import metadata
from app.problems import Problem
from app.text import Text

BUSY_SECONDS = 20
CONNECT_SECONDS = 5
LEAVING_SECONDS = 2  # a program that has just ended may take a moment to let go of the database
_LOCK_SPACE = 0x5CA2D5  # keeps our advisory locks apart from other programs'
_PRESENCE = f"{_LOCK_SPACE + 1}, hashtext(current_schema())"  # the lock that every open connection shares
_LOCK_TIMEOUT, _DEADLOCK = "55P03", "40P01"


class InUse(Problem):
    wording = Text(
        "A server or another command is using the database. Stop it, on every machine, and try again. "
        "Nothing was changed."
    )


class Database:
    """`with db.read() as session` or `with db.write() as session`; objects stay readable afterwards."""

    def __init__(self, url: str | URL, busy_seconds: int = BUSY_SECONDS) -> None:
        address = make_url(url)
        self.file = Path(address.database or "") if address.get_backend_name() == "sqlite" else None
        self._busy_seconds = busy_seconds
        self._one_writer = threading.RLock()
        # Parameters hold students' text and password hashes, which must not reach the log with an error.
        if self.file:
            self.engine = create_engine(address, hide_parameters=True, connect_args={"timeout": busy_seconds})
            event.listen(self.engine, "connect", _configure_sqlite)
        else:
            self.engine = create_engine(
                address.set(drivername="postgresql+psycopg"),
                hide_parameters=True,
                pool_pre_ping=True,
                connect_args={"connect_timeout": CONNECT_SECONDS},
            )
            event.listen(self.engine, "connect", partial(_announce_presence, busy_seconds))

    def read(self) -> Session:
        return Session(self.engine)

    @contextmanager
    def write(self, lock: int | None = None) -> Iterator[Session]:
        """One transaction, committed on leaving. Writers that name the same `lock`, such as a user's id, take turns."""
        with self.transaction(lock) as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.flush()

    @contextmanager
    def transaction(self, lock: int | None = None) -> Iterator[Connection]:
        """`write` without the ORM."""
        with self._turn_to_write() if self.file else nullcontext(), self.engine.begin() as connection:
            if self.file:
                # A plain BEGIN fails at its first write if another process has written since its first read.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock is not None:
                connection.execute(select(func.pg_advisory_xact_lock(_LOCK_SPACE, lock)))
            yield connection

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """Threads queue here and wake at once; on SQLite's own lock they would sleep and poll."""
        if not self._one_writer.acquire(timeout=self._busy_seconds):
            raise TimeoutError("another thread has been writing, or waiting to, for too long")
        try:
            yield
        finally:
            self._one_writer.release()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment, while writers carry on."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def alone(self) -> Iterator[Connection]:
        """One transaction, refused while any other program is connected. None can connect until it ends."""
        self.close()  # our own idle connections would count as others'
        try:
            with self.engine.begin() as connection:
                try:
                    (_exclude_on_sqlite if self.file else _exclude_on_postgresql)(connection)
                except DBAPIError as error:
                    if is_locked(error):
                        raise InUse from None
                    raise
                yield connection
        finally:
            self.close()

    def erase_deleted(self) -> None:
        """Empties SQLite's write-ahead log, where deleted rows stay readable. A long reader puts that off."""
        if self.file:
            with suppress(sqlite3.OperationalError), closing(sqlite3.connect(self.file, timeout=0.2)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def insert_new(self, model: type[Base]) -> Insert:
        """An INSERT that leaves an existing row alone."""
        return _insert(self.engine.name, metadata.tables[model.__tablename__], replace=False)

    def upsert(self, model: type[Base]) -> Insert:
        """An INSERT that overwrites the row with the same primary key."""
        return _insert(self.engine.name, metadata.tables[model.__tablename__], replace=True)

    def close(self) -> None:
        self.engine.dispose()


# Locks other than users' ids, which are positive.
WHOLE_DATABASE = 0
SIGN_INS = -1
SENT_FORMS = -2


def is_locked(error: DBAPIError) -> bool:
    """Whether the statement failed only because it had waited too long for someone else."""
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    return getattr(error.orig, "sqlstate", None) in (_LOCK_TIMEOUT, _DEADLOCK)


@cache
def _insert(dialect: str, table: Table, replace: bool) -> Insert:
    statement = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    if not replace:
        return statement.on_conflict_do_nothing()
    changes = {column.name: statement.excluded[column.name] for column in table.columns if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # transactions begin where we say, and so cover schema changes too
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _announce_presence(busy_seconds: int, connection: Any, _record: object) -> None:
    """On SQLite an open connection holds a shared lock by itself."""
    connection.execute(f"SET LOCAL lock_timeout = '{busy_seconds}s'; SELECT pg_advisory_lock_shared({_PRESENCE})")
    connection.commit()


def _exclude_on_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql(f"PRAGMA busy_timeout={LEAVING_SECONDS * 1000}")
    connection.exec_driver_sql("PRAGMA locking_mode=EXCLUSIVE")
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _exclude_on_postgresql(connection: Connection) -> None:
    connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LEAVING_SECONDS}s'")
    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_PRESENCE})")
    # A server of release 0.1 does not announce itself, so its writes are held off by the tables' own locks.
    if tables := metadata.tables.keys() & inspect(connection).get_table_names():
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(tables)}")
