from dataclasses import replace
from datetime import date, timedelta

import pytest

from app.scheduling.due import Plan, Rule
from app.scheduling.memory import GOOD, Answer, after

CARDS = list("abcdefghij")
TODAY = date(2030, 3, 4)
RULE = Rule(TODAY, dict.fromkeys(CARDS, 0), {}, (), CARDS, new_per_day=4, twins={"a": {"b"}, "b": {"a"}})


def study(rule):
    """Passes each card that is asked, with the queue made anew after every answer."""
    while cards := rule.queue(CARDS, CARDS).cards:
        memory = after(rule.memories.get(cards[0]), Answer(rule.today, GOOD))
        rule = replace(rule, memories=rule.memories | {cards[0]: memory}, answered=[*rule.answered, cards[0]])
    return rule


@pytest.mark.parametrize("plan", [None, Plan(CARDS, days_left=9, effort=4)])
def test_new_twins_start_on_different_days(plan):
    first = study(replace(RULE, plan=plan))
    second = study(replace(first, today=TODAY + timedelta(1), answered=()))

    assert ("".join(first.answered), "".join(second.answered)) == ("acde", "bfgh")


def test_a_new_twin_is_not_withheld_when_nothing_else_is_left():
    assert "".join(study(replace(RULE, new_per_day=20)).answered) == "acdefghijb"


def test_twins_that_are_both_due_keep_their_day_with_five_cards_between():
    rule = replace(RULE, memories=dict.fromkeys(CARDS, after(None, Answer(TODAY - timedelta(30), GOOD))))

    assert "".join(rule.queue(CARDS, CARDS).cards) == "".join(study(rule).answered) == "acdefgbhij"
