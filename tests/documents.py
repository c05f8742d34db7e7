"""Reading a Word document back, with a library that had no part in writing it."""

import re
from io import BytesIO
from zipfile import ZipFile

import docx


class Document:
    def __init__(self, content: bytes) -> None:
        self.file = docx.Document(BytesIO(content))
        with ZipFile(BytesIO(content)) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.xml = self.parts["word/document.xml"].decode()

    def paragraphs(self, *styles: str) -> list[str]:
        return [_text(each._p) for each in self.file.paragraphs if not styles or each.style.name in styles]

    @property
    def tables(self) -> list[list[list[str]]]:
        return [[[_text(cell._tc) for cell in row.cells] for row in table.rows] for table in self.file.tables]

    @property
    def tex_left(self) -> list[str]:
        """Pandoc leaves a formula that it cannot convert as text between dollars."""
        return re.findall(r"<w:t[ >][^<]*\$[^<]*", self.xml)


def _text(element) -> str:
    return "".join(node.text or "" for node in element.iter() if node.tag.endswith("}t")).replace("\u200b", "")
