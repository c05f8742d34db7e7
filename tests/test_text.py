import pytest

from app.text import Text, counted, format_number


@pytest.mark.parametrize(
    ("value", "english", "russian"),
    [
        (0.66666, "0.6667", "0,6667"),
        (-1.5, "−1.5", "−1,5"),
        (2024, "2024", "2024"),
        (1234567.8, "1\u202f234\u202f568", "1\u202f234\u202f568"),
        (999.96, "1000", "1000"),
        (9.99996e-5, "1·10⁻⁴", "1·10⁻⁴"),
        (2.5e-9, "2.5·10⁻⁹", "2,5·10⁻⁹"),
        (-0.0, "0", "0"),
        (float("nan"), "—", "—"),
    ],
)
def test_numbers_follow_the_readers_language(value, english, russian):
    assert (format_number(value, "en"), format_number(value, "ru")) == (english, russian)


def test_russian_nouns_agree_with_their_count():
    forms = [counted(n, "@n day", "@n days").say("ru").split()[1] for n in (1, 2, 5, 11, 14, 21, 112, 0)]
    assert forms == ["день", "дня", "дней", "дней", "дней", "день", "дней", "дней"]


def test_what_fills_a_slot_is_never_read_as_a_template():
    assert Text("No “@name”")(name="@name $x {y}").say("en") == "No “@name $x {y}”"
