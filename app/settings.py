"""Settings, read from `STATCARDS_*` environment variables and validated once at start."""

import os
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from app import paths

KATEX_CDN = "https://cdn.jsdelivr.net/npm/katex@0.19.6/dist"
RESTORED_COURSE = "restored-course"  # in the data folder


def _default_course(earlier: dict[str, Any]) -> Path:
    restored = earlier["data_dir"] / RESTORED_COURSE
    return restored if os.path.isdir(restored) else paths.CONTENT  # noqa: PTH112 (Path's raises in a closed folder)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STATCARDS_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("statcards", appauthor=False))
    content_dir: Path = Field(default_factory=_default_course)
    database_url: SecretStr | None = None
    secret_key: SecretStr | None = Field(default=None, min_length=32)
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/\s?#]+(/[\w./~-]*)?$")
    trusted_proxies: int = Field(default=0, ge=0, le=5)
    signup: Literal["open", "link", "closed"] = "open"
    require_login: bool = False
    instructor_resets: bool = False
    sync: bool = True
    workers: int = Field(default=1, ge=1, le=64)
    daily_backups: bool = True
    storage_mb: int = Field(default=4000, ge=1)
    katex_url: str = Field(default=KATEX_CDN, pattern=r"^(https?://[\w.:-]+|/[\w.@~-]+)(/[\w./@~-]*)?$")
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("data_dir", "content_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @field_validator("public_url", "katex_url")
    @classmethod
    def _without_final_slash(cls, url: str | None) -> str | None:
        return url and url.rstrip("/")

    @field_validator("database_url")
    @classmethod
    def _supported_database(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("sqlite:///", "postgresql://", "postgresql+psycopg://")):
            raise ValueError("must start with sqlite:/// or postgresql://")
        return url
