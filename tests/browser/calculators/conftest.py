import pytest


@pytest.fixture
def settings(settings):
    """KaTeX from the site itself: answering for the CDN turns off the cache, and these pages have many files."""
    return settings if "katex_url" in settings.model_fields_set else settings.model_copy(update={"katex_url": "/katex"})
