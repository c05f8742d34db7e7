import os
import re
import shutil
import subprocess
import sys

import pytest
from babel.messages.catalog import Catalog

from app.locale import ENGLISH, FOLDER, LANGUAGES, short_month_name
from scripts import messages

CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)


@pytest.fixture(scope="module")
def used():
    return messages.extract()


@pytest.mark.parametrize("language", [language for language in LANGUAGES if language != ENGLISH])
def test_a_catalogue_has_every_string_and_no_other(used, language):
    assert list(messages.faults(messages.read(FOLDER / f"{language}.po"), used)) == []


def test_no_russian_is_written_in_strings_templates_or_scripts(used):
    files = [*messages.ROOT.glob("templates/**/*.*"), *messages.ROOT.glob("static/js/**/*.js")]
    assert [path.name for path in files if CYRILLIC.search(path.read_text(encoding="utf-8"))] == []
    assert [entry.id for entry in messages.entries(used) if CYRILLIC.search(str(entry.id))] == []


@pytest.mark.parametrize(
    ("entries", "kinds"),
    [
        ({"$x$ in @n rows": "$x$ в @n строках"}, []),
        ({}, ["missing"]),
        ({"$x$ in @n rows": ""}, ["missing"]),
        ({"$x$ in @n rows": "$x$ в @m строках"}, ["mismatched"]),
        ({"$x$ in @n rows": "$x в @n строках"}, ["mismatched"]),
        ({"$x$ in @n rows": "$x$ в @n строках", "Gone": "Нет"}, ["stale"]),
    ],
)
def test_each_kind_of_fault_is_found(tmp_path, entries, kinds):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/page.html").write_text('{{ t("$x$ in @n rows", n=3) }}')
    catalogue = Catalog("ru")
    for source, translation in entries.items():
        catalogue.add(source, translation)

    assert [fault.partition(":")[0] for fault in messages.faults(catalogue, messages.extract(tmp_path))] == kinds


@pytest.mark.parametrize("call", ["Text(name)", 'Text("Mean", "Среднее")', 'Text(f"Q{n}")'])
def test_a_string_that_no_catalogue_could_hold_is_named(tmp_path, call):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/words.py").write_text(f"\nTITLE = {call}", encoding="utf-8")
    with pytest.raises(ValueError, match=r"app/words\.py:2"):
        messages.extract(tmp_path)


def test_short_month_names_stay_distinct():
    assert [short_month_name(month, "ru") for month in (2, 5, 9)] == ["фев", "май", "сен"]
    assert short_month_name(6, "fr") != short_month_name(7, "fr")


SERVE_IN_GERMAN = """
from app.services.content.sync import sync
from app.services.operations.installation import current_time, open_database
from app.settings import Settings
from app.web import create_app

settings = Settings()
sync(open_database(settings, current_time()), settings.content_dir, current_time())
client = create_app(settings).test_client()
print(client.get("/calc/distribution?statistic=1.25", headers={"Accept-Language": "de-AT"}).text)
print(client.get("/?lang=ru").text)
"""


@pytest.fixture
def run_in_a_copy(tmp_path, content):
    shutil.copytree(messages.ROOT / "app", tmp_path / "app")
    for folder in ("migrations", "static", "templates"):
        (tmp_path / folder).symlink_to(messages.ROOT / folder)

    def run(code, cache=tmp_path / "cache"):
        places = {"XDG_CACHE_HOME": cache, "STATCARDS_DATA_DIR": tmp_path / "data", "STATCARDS_CONTENT_DIR": content}
        environment = os.environ | {name: str(place) for name, place in places.items()}
        return subprocess.check_output([sys.executable, "-Xutf8", "-c", code], cwd=tmp_path, env=environment).decode()

    return run


def test_a_third_language_is_one_new_file(run_in_a_copy, tmp_path):
    german = Catalog("de")
    german.add("Cards", "Karten")
    german.add("Read in English", "Auf Deutsch lesen")
    messages.write(tmp_path / "app/locale/de.po", german)

    in_german, in_russian = run_in_a_copy(SERVE_IN_GERMAN).split("</html>")[:2]

    assert '<html lang="de">' in in_german
    assert ">Karten<" in in_german
    assert "1,25" in in_german
    assert 'title="Auf Deutsch lesen"' in in_russian


def test_an_edit_shows_at_the_next_start_even_with_nowhere_to_keep_it(run_in_a_copy, tmp_path):
    say = "from app.text import Text; print(Text('Cards').say('ru'), end='')"
    assert run_in_a_copy(say) == "Карточки"
    russian = tmp_path / "app/locale/ru.po"
    russian.write_bytes(russian.read_bytes().replace('"Карточки"'.encode(), '"Вопросы"'.encode()))

    assert run_in_a_copy(say) == "Вопросы"
    assert run_in_a_copy(say, cache=russian / "not-a-folder") == "Вопросы"


def test_a_command_in_english_does_not_load_babel(run_in_a_copy):
    calculate = "from app.cli import main; main(['calc', 'distribution'], standalone_mode=False)"
    assert run_in_a_copy(f"{calculate}; import sys; print('babel' in sys.modules)").endswith("False\n")
