"""The columns that say what an exam covers, which a group and a student's plan both have."""

from typing import Any

from sqlalchemy import JSON, false
from sqlalchemy.orm import Mapped, mapped_column


class Examined:
    chapters: Mapped[list[str]] = mapped_column(default=list)  # none listed means the whole course
    numbered_only: Mapped[bool] = mapped_column(default=False)
    questions: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    by_list: Mapped[bool] = mapped_column(default=False, server_default=false())  # `questions` outrank the chapters
    list_draft: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
