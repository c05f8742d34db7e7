import pytest

from app.services.content.library import Library


@pytest.fixture
def served(db):
    """The course as a newly started worker would serve it."""
    return lambda: Library(db).course()
