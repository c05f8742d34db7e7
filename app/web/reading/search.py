"""The search page."""

import re

from flask import Blueprint, g, render_template, request

from app.course.search import Hits, index_of
from app.web.core.context import course

MOST_SHOWN = 30
LONGEST_QUERY = 200
_MARKUP_OR_WORD = re.compile(r'<span class="math.*?</span>|<[^>]*>|&#?\w+;|([^\W_]+)', re.DOTALL)

bp = Blueprint("search", __name__)


@bp.get("/search")
def page() -> str:
    query = request.args.get("q", "").strip()[:LONGEST_QUERY]
    hits = index_of(course()).find(query, g.language) if query else None
    return render_template("reading/search.html", query=query, hits=hits, most=MOST_SHOWN)


@bp.app_template_filter()
def highlight(html: str, hits: Hits) -> str:
    def marked(found: re.Match[str]) -> str:
        word = found[1]
        return f"<mark>{word}</mark>" if word and hits.count_in(word) else found[0]

    return _MARKUP_OR_WORD.sub(marked, html)
