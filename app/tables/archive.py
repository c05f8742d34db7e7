"""The zip archive that an XLSX, XLSB or ODS workbook is."""

import io
import zipfile

from app.tables import limits

SIGNATURE = b"PK\x03\x04"


def unpacked_size(archive: zipfile.ZipFile) -> int:
    size = sum(member.file_size for member in archive.infolist())
    limits.UNPACKED_MEGABYTES.check(size / limits.MEGABYTE)
    return size


def repacked(content: bytes) -> bytes:
    """Calamine refuses an archive whose two lists of members differ even in a time, as some exporters' do."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output, "w") as new:
        for name in set(old.namelist()):
            new.writestr(name, old.read(name))
    return output.getvalue()
