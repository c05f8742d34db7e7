"""Writing a file so that a crash or a full disk never leaves half of it under its name, or a draft for good."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

DRAFT_PREFIX = ".statcards-draft-"


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """The file is readable by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned_drafts(path.parent)
    with ExitStack() as cleanup:
        folder = None
        with suppress(OSError):  # not every file system has locks
            folder = cleanup.enter_context(_locked(path.parent, alone=False))
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT_PREFIX)
        cleanup.callback(Path(draft).unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
        if folder is not None:
            with suppress(OSError):  # nor can every one sync a folder
                os.fsync(folder)


def remove_abandoned_drafts(folder: Path, prefix: str = DRAFT_PREFIX) -> None:
    """Writers share a lock on the folder, which the system takes from one that is killed."""
    if drafts := list(folder.glob(f"{prefix}*")):
        with suppress(OSError), _locked(folder, alone=True):
            for draft in drafts:
                with suppress(OSError):
                    draft.unlink()


@contextmanager
def _locked(folder: Path, alone: bool) -> Iterator[int | None]:
    if sys.platform == "win32":
        yield None  # there, an open draft cannot be removed
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        yield descriptor
    finally:
        os.close(descriptor)
