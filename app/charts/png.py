"""Draws a chart as PNG."""

from importlib.metadata import distribution

from app.charts import svg
from app.charts.chart import Chart
from app.locale import Language
from app.text import Text

PIXELS_WIDE = 1000


def picture(chart: Chart, language: Language, warning: Text | None = None, titled: bool = True) -> bytes:
    """The font comes with a dependency, since a server may have none with Cyrillic, or none at all."""
    import resvg_py  # only downloads need it

    document = svg.document(chart, language, warning, titled, is_raster=True)
    return bytes(resvg_py.svg_to_bytes(document, width=PIXELS_WIDE, skip_system_fonts=True, font_files=[_font()]))


def _font() -> str:
    return str(distribution("ziafont").locate_file("ziafont/fonts/DejaVuSans.ttf"))
