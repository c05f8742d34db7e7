"""What is remembered of the decks that have been exported."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import Base


class NoteVersion(Base):
    """One card in one language, as Anki last got it."""

    __tablename__ = "anki_note_versions"

    note: Mapped[str] = mapped_column(primary_key=True)  # Anki's GUID
    digest: Mapped[str]
    changed_at: Mapped[datetime]
