import pytest
from click.testing import CliRunner

from app.cli import main


@pytest.fixture
def statcards(settings, database_url):
    """Runs a command against the test's installation."""

    def run(*arguments, **environment):
        defaults = {"DATA_DIR": settings.data_dir, "CONTENT_DIR": settings.content_dir, "DATABASE_URL": database_url}
        variables = {f"STATCARDS_{name}": str(value or "") for name, value in (defaults | environment).items()}
        return CliRunner().invoke(main, list(map(str, arguments)), env=variables, catch_exceptions=False)

    return run


@pytest.fixture
def blank(statcards, tmp_path):
    statcards("init", tmp_path / "blank", "--blank", "Химия: курс", "--lang", "ru")
    return tmp_path / "blank"
