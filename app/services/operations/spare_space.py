"""A file that holds a little of the disk in reserve: SQLite cannot even be opened for reading without some."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from app.atomic_file import atomic_file

NAME = "spare-space"
SPARE_BYTES = 1_000_000


def keep_spare_space(folder: Path) -> None:
    if not (folder / NAME).exists() and shutil.disk_usage(folder).free > 4 * SPARE_BYTES:
        with atomic_file(folder / NAME) as file:
            file.write(os.urandom(SPARE_BYTES))  # a file system may store zeros in no space at all


def release_spare_space_if_full(folder: Path) -> None:
    with suppress(OSError):
        if shutil.disk_usage(folder).free < SPARE_BYTES:
            (folder / NAME).unlink()
