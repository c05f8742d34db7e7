"""What release 0.1.0 stored, with rows in every table. That release wrote these files, so they are never made anew.

`backup.jsonl.gz` is its backup of `sqlite.db.gz`. `postgresql.sql.gz` is pg_dump's text of the same steps taken there.
"""

import gzip
from contextlib import closing
from pathlib import Path

from app.services.operations.installation import connect

FOLDER = Path(__file__).parent / "db/released_0_1"
BACKUP = FOLDER / "backup.jsonl.gz"
STUDENT, DELETED_ACCOUNT_ID = "студент", 3


def unpacked(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def install_released_database(settings):
    with closing(connect(settings)) as db:
        if db.file:
            db.file.write_bytes(unpacked("sqlite.db"))
            return
        with db.transaction() as connection:
            connection.connection.driver_connection.execute(unpacked("postgresql.sql"))
