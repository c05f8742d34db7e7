import re

import pytest

from app import paths

LONGEST_LINE = 120
# The catalogue finds a message by its literal, which therefore cannot be split.
ONE_MESSAGE = re.compile(r' *\{\{ t\("[^"]*"(\) \}\}|,)')


def is_too_long(line):
    return len(line) > LONGEST_LINE and not ONE_MESSAGE.fullmatch(line)


def test_no_template_line_passes_the_limit():
    too_long = [
        f"{file.relative_to(paths.TEMPLATES)}:{number}"
        for file in paths.TEMPLATES.rglob("*.*")
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        if is_too_long(line)
    ]

    assert too_long == []


@pytest.mark.parametrize(
    ("pattern", "refused"),
    [('  {{ t("WORDS") }}', False), ('<p>{{ t("WORDS") }}</p>', True), ('{{ t("WORDS", n=1) }}', True)],
)
def test_only_a_message_on_a_line_of_its_own_may_be_longer(pattern, refused):
    assert is_too_long(pattern.replace("WORDS", "word " * 30)) == refused
