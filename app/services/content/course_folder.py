"""Reading a course's folder."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from app.course.document import decode
from app.course.faults import BrokenFile, Fault
from app.course.file_kinds import Kind, is_hidden, kind_of
from app.text import Text

MAX_TEXT_BYTES = 300_000
MAX_FILE_BYTES = 20_000_000


def read_folder(folder: Path) -> tuple[dict[str, bytes], list[Fault]]:
    """The course's files by relative path, and a fault for each that could not be read."""
    files, faults = {}, []
    for file in map(Path, _walk(folder)):
        path = file.relative_to(folder).as_posix()
        try:
            if file.is_symlink() and (kind_of(path) or not file.is_file()):
                # Whoever can edit the course must not be able to publish any file that the server can read.
                raise BrokenFile(_printable(path), 1, Text("symbolic links are not followed"))
            if kind := kind_of(path):
                files[path] = _read(file, path, kind)
        except BrokenFile as broken:
            faults.append(broken.fault)
        except OSError as error:
            faults.append(Fault(path, 1, Text("cannot be read: @why")(why=error.strerror)))
    return files, faults


def fingerprint(folder: Path) -> int:
    """Changes when a file is saved, added, moved or removed."""
    stamps = []
    for file in _walk(folder):
        with suppress(OSError):  # an editor is replacing it at this moment
            status = os.lstat(file)
            stamps.append((file, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hash(frozenset(stamps))


def _walk(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        linked = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (f"{parent}{os.sep}{name}" for name in names + linked if not is_hidden(name))


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()


def _read(file: Path, path: str, kind: Kind) -> bytes:
    is_text = kind not in (Kind.FIGURE, Kind.DATA)
    limit = MAX_TEXT_BYTES if is_text else MAX_FILE_BYTES
    if _printable(path) != path:
        raise BrokenFile(_printable(path), 1, Text("the name is not UTF-8: rename the file"))
    if file.stat().st_size > limit:
        raise BrokenFile(path, 1, Text("the file is over @limit kB")(limit=limit // 1000))
    return decode(path, file.read_bytes()).encode() if is_text else file.read_bytes()
