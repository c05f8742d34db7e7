import pytest

from app.practice.marking import NotAnAnswer, matches, read_answer


@pytest.mark.parametrize(
    ("typed", "key", "right"),
    [
        *((typed, 0.75, True) for typed in ("0,75", ".75", "3/4", "7,5E-01", " 0.75 ")),
        ("−1,5", -1.5, True),
        ("1,5", -1.5, False),
        ("0,67", 2 / 3, True),
        ("0,6667", 2 / 3, True),
        ("0,7", 2 / 3, False),
        ("0,66", 2 / 3, False),
        ("2,68", 2.675, True),
        ("1,234", 1.234, True),
        ("0", 1e-16, True),
    ],
)
def test_an_answer_to_two_decimals(typed, key, right):
    assert matches(read_answer(typed), key, decimals=2) is right


@pytest.mark.parametrize("typed", ["", " ", "nan", "inf", "1_0", "1/0", "1/2/3", "пять", "1e999"])
def test_what_is_not_a_number_gets_the_format_hint(typed):
    with pytest.raises(NotAnAnswer, match="3/4"):
        read_answer(typed)
