"""The download of everything that the server holds about a person."""

import gzip
from io import BytesIO, TextIOWrapper

from flask import Blueprint, Response
from flask_login import login_required

from app.services.exports import personal_data
from app.web.core.admission import BULK, in_lane
from app.web.core.context import db, user

LARGEST_PLAIN_BYTES = 5_000_000

bp = Blueprint("personal_data", __name__)


@bp.get("/export/my-data")
@in_lane(BULK)
@login_required
def download() -> Response:
    headers = {"Content-Disposition": "attachment; filename=statcards-my-data.json"}
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3) as file:
        text = TextIOWrapper(file, "utf-8")
        personal_data.export(db(), user(), text)
        text.flush()
        is_small = file.tell() <= LARGEST_PLAIN_BYTES
    # The server holds a reply whole, so a large one stays compressed until it reaches the browser.
    if is_small:
        return Response(gzip.decompress(packed.getvalue()), mimetype="application/json", headers=headers)
    return Response(packed.getvalue(), mimetype="application/json", headers=headers | {"Content-Encoding": "gzip"})
