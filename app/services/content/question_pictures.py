"""The pictures that an imported card names."""

import hashlib
from pathlib import Path, PurePosixPath

from app.course.file_kinds import FIGURE_TYPES
from app.course.new_card import slug

LONGEST_NAME = 120


class Pictures:
    """Anki's text export gives only their names, and keeps the files in its `collection.media` folder."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.found: dict[str, bytes] = {}
        self.missing: list[str] = []

    def address(self, name: str) -> str:
        """The name beside the card. It depends on the content, so two decks' `paste-1.png` do not clash."""
        path = PurePosixPath(name)
        file = self._folder / path.name if self._folder else None
        if not file or path.suffix.lower() not in FIGURE_TYPES or len(name) > LONGEST_NAME or not file.is_file():
            self.missing.append(name[:LONGEST_NAME])
            return name
        content = file.read_bytes()
        address = f"{slug(path.stem) or 'picture'}-{hashlib.sha256(content).hexdigest()[:8]}{path.suffix.lower()}"
        self.found[address] = content
        return address
