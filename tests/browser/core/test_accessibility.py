"""axe-core on every kind of page, which must also fit the screen."""

import pytest

from app.calculators.run import registry
from app.services.accounts import groups
from scripts.browser import PHONE
from tests.browser.calculators.actions import open_section, settled, start_with, wide_table
from tests.fixtures import PASSWORD

pytestmark = pytest.mark.bundled_course

LOOKS = {
    "phone, light, Russian": PHONE | {"color_scheme": "light", "locale": "ru-RU"},
    "desktop, dark, English": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"},
}
PAGES = [
    "",
    "chapters/dummies",
    "cards/gauss-markov",
    "study",
    "exam",
    "exam/plan",
    "exam/list/paste",
    "exam/list/questions/new?q=lasso",
    "exam/cards",
    "exam/cards/own",
    "exam/ticket",
    "exam/pass?chapter=basics",
    "exercises?chapter=basics",
    "exercises/variance/1",
    "search?q=lasso",
    "print?chapter=dummies&answers=short",
    "print?chapter=dummies&answers=sheet",
    "checks/sample-covariance/definition",
    "calc",
    "calc/my-report",
    "saved",
    "settings",
    "teach",
    "teach/edit/cards/variance",
    "teach/edit/new",
    "teach/edits",
    "teach/moodle",
    "teach/groups/1",
    *(f"teach/groups/1/{page}" for page in ("students", "reteach", "dates", "manage")),
    "teach/groups",
    "teach/groups/1/tickets",
    "teach/groups/1/tickets/1",
    "teach/groups/1/tickets/1/key",
    "cards/nothing",
    "offline",
]
AUDIT = """async () => {
  const folds = ".reveal, .fold, .settings, .own-table, .question, .picker details, .related";
  for (const fold of document.querySelectorAll(folds)) fold.open = true;
  document.querySelector(".folded .dock-handle")?.click();
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 30)));
  const { violations } = await axe.run({ exclude: [".math > *"] }, { resultTypes: ["violations"], preload: false });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const found = serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...found, "the page scrolls sideways"] : found;
}"""


@pytest.fixture(params=LOOKS)
def audit(request, open_page, node_modules):
    page = open_page(cdn=False, **LOOKS[request.param])
    page.add_init_script(path=node_modules / "axe-core/axe.min.js")

    def faults(paths):
        found = {}
        for path in paths:
            page.goto(path)
            found[path] = page.evaluate(AUDIT)
        return {path: listed for path, listed in found.items() if listed}

    faults.page, faults.turn = page, list(LOOKS).index(request.param)
    return faults


def test_every_kind_of_page(audit, instructor, student, db, clock):
    group = groups.create(db, instructor.user, groups.NewGroup(name="Economics"))
    groups.join(db, student.user, group.invitation, groups.Enrolment(listed_name="A student"), clock())
    for person in (student, instructor):
        for rating, card in enumerate(("variance", "covariance", "lasso", "ridge"), 1):
            person.grade(card, rating)
    instructor.submit("/teach/groups/1/tickets", count="3", size="2", heading="A department", signature="Head ____")
    instructor.submit("/exam/plan", exam_date="2030-03-06", minutes="10")
    instructor.submit("/exam/cards/own", question="Quasars", answer="Bright, $L > 1$", points="Far")

    assert audit(["signup", "reset", f"join/{group.invitation}", "login"]) == {}
    audit.page.fill("#username", "instructor")
    audit.page.fill("#password", PASSWORD)
    audit.page.press("#password", "Enter")
    audit.page.wait_for_url(lambda url: "login" not in url)
    assert audit(PAGES) == {}

    audit.page.goto("exam/ticket")
    for following in ("#clock", "[name=finish]", ".quiz"):  # the ticket, its marking and a check
        audit.page.click("main form .primary:visible")
        audit.page.wait_for_selector(following)
        assert audit.page.evaluate(AUDIT) == []


def test_missed_points_and_their_check(audit, sign_up):
    page = sign_up(audit.page)
    for key in ("KeyH", "Space", "KeyQ", "KeyW"):
        page.keyboard.press(key)
    assert page.evaluate(AUDIT) == []

    for key in ("Enter", *["Space", "Digit4"] * 3):
        page.keyboard.press(key)
    page.wait_for_selector("#stage .quiz")
    assert page.evaluate(AUDIT) == []


def test_every_calculator(audit):
    """Each is audited in one of the looks: they share their markup and styles."""
    assert audit(f"calc/{name}" for name in registry.names()[audit.turn :: len(LOOKS)]) == {}


def test_many_columns_and_a_sections_inputs(audit):
    page = audit.page
    start_with(page, "ols", wide_table(9))
    for name in ("t-test", "interval", "prediction"):
        open_section(page, name)
    page.wait_for_selector("[data-section=prediction] .section-inputs")
    assert page.evaluate(AUDIT) == []


def test_a_chart_that_fills_the_screen(audit):
    audit.page.goto("calc/power")
    audit.page.click(".enlarge button")
    assert audit.page.evaluate(AUDIT) == []


def test_a_students_table_with_its_grid_and_questions(audit):
    page = audit.page
    start_with(page, "series", "year;sold;price\n2001;4;1,234\n2002;7;1o\n2002;5;3\n2003;9;2")
    page.click("[data-grid]")
    page.click("[data-section=share] > summary")
    page.wait_for_selector(".cells input")
    page.wait_for_selector(".structure [data-answer]")
    settled(page)
    assert page.evaluate(AUDIT) == []
