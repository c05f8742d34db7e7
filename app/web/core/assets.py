"""Static files. The version is in the path, so modules that import each other are versioned too."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, g, send_from_directory, url_for
from flask.blueprints import BlueprintSetupState

from app import paths
from app.calculators.framework.notation import MACROS
from app.locale import decimal_mark
from app.settings import KATEX_CDN
from app.web.core.admission import FILES, in_lane
from app.web.core.context import course, site
from app.web.core.security import public

FOREVER = "public, max-age=31536000, immutable"
# Hashes of the files of the release that KATEX_CDN names.
KATEX_INTEGRITY = {
    "js": "sha384-XiaKOUE+Icv8TQR/khDY2VqGlKBvSNShT4Fj7d5e+K0XvRjP1jhIpNN18oG+Vvd/",
    "css": "sha384-BEr4uE5jhhMZajMxrUuiDsUH3oYU4Sa5CAHJFgwRcgDPPGPQYWen85GahgSWzGOr",
}
# Not left to the system's list, which on Windows can call a script plain text.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

bp = Blueprint("assets", __name__)


@cache
def static_version() -> str:
    digest = hashlib.sha256()
    for file in sorted(path for path in paths.STATIC.rglob("*") if path.is_file()):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:10]


@in_lane(FILES)
@public
def static(version: str, filename: str) -> Response:
    response = send_from_directory(paths.STATIC, filename, mimetype=MEDIA_TYPES.get(Path(filename).suffix))
    response.direct_passthrough = False
    response.make_sequence()  # a streamed response would not be compressed
    if version == static_version():
        response.headers["Cache-Control"] = FOREVER
    return response


@bp.record_once
def serve_static(state: BlueprintSetupState) -> None:
    state.app.add_url_rule("/static/<version>/<path:filename>", "static", static)


@bp.app_url_defaults
def add_version(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint in ("static", "math_font.common"):
        values.setdefault("version", static_version())


@bp.app_template_global()
def page_config() -> dict[str, Any]:
    """What the page's scripts need to know; see static/js/core/page.js."""
    url = site().settings.katex_url
    integrity = KATEX_INTEGRITY if url == KATEX_CDN else {}
    macros = {f"\\{name}": tex for name, tex in (MACROS | course().macros).items()}
    katex = {"url": url, "integrity": integrity, "macros": macros}
    return {"root": url_for("reading.home"), "decimalMark": decimal_mark(g.language), "katex": katex}
