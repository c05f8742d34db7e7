import pytest

from app.practice.marking import AnswerKey, DoubtfulUnit, Key
from app.practice.typed_answer import NotAnAnswer, read_answer


def key_of(value, unit=None):
    return AnswerKey(Key(value, value), {}, 2, unit)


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
    assert key_of(key).mark(typed).correct is right


@pytest.mark.parametrize(
    ("typed", "key", "unit", "right"),
    [
        *((typed, -10.7, "percent", True) for typed in ("-10,7%", "−10,7 %", "-10.7", "-10,7 процента")),
        *((typed, 2.5, "points", True) for typed in ("2,5 п.п.", "2,5 п. п.", "2.5pp", "2,5%", "5/2 %")),
        *((typed, 120.6, "million", True) for typed in ("120,6 млн", "120,6млн. руб.", "120 600 тыс.", "120.6")),
        *((typed, 2.2, None, True) for typed in ("≈2,20", "~ 2.2", "= 2,2", "t ≈ 2,2", "R2=2,2", "2,2 руб.", "2,2.")),
        ("3200 руб.", 3.2, "thousand", True),
        ("70%", 0.7, None, True),
        ("7%", 0.7, None, False),
        ("-0,107", -10.7, "percent", False),
        ("5", 0, "thousand", False),
    ],
)
def test_an_answer_is_read_in_the_unit_asked_for(typed, key, unit, right):
    assert key_of(key, unit).mark(typed).correct is right


@pytest.mark.parametrize(("typed", "unit"), [("12%", None), ("12 млн", None), ("12 тыс.", "million")])
def test_the_right_number_with_a_unit_that_changes_it_is_asked_for_again(typed, unit):
    with pytest.raises(DoubtfulUnit):
        key_of(12, unit).mark(typed)


@pytest.mark.parametrize(
    "typed", ["", " ", "nan", "inf", "1_0", "1/0", "1/2/3", "пять", "1e999", "2 трети", "≈", "5%%"]
)
def test_what_is_not_a_number_gets_the_format_hint(typed):
    with pytest.raises(NotAnAnswer, match="3/4"):
        read_answer(typed)
