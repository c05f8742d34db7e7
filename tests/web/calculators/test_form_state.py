"""What a form keeps and drops when its data changes, as a browser without JavaScript sends it."""

import json
import re
from html import unescape

import pytest

from app.calculators.page.renaming import renamed
from app.services.calculations import saved

TABLE = "price;sales;code\n1;3;7\n2;5;7\n3;8;9\n4;9;9\n6;9;7\n7;14;9"


@pytest.fixture
def send(client):
    """Posts fields together with the hidden ones of the page before."""
    client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"
    hidden = {}

    def post(name, **fields):
        page = client.post(f"/calc/{name}", data=hidden | fields).text
        part = re.search(r'data-part="hidden".*?</div>', page, re.DOTALL)[0]
        hidden.clear()
        hidden.update((key, unescape(value)) for key, value in re.findall(r'name="(.*?)" value="(.*?)"', part))
        return page

    return post


def chosen(page, name):
    return re.findall(rf'name="{name}"\s+value="([^"]+)" checked', page)


def typed(page, name):
    return re.search(rf'name="{name}" value="(.*?)"', page)[1]


@pytest.mark.parametrize(
    ("name", "given", "russian"),
    [("alpha", "0.06", "0,06"), ("at", "price = 2.5", "price = 2,5"), ("alpha", "0.0.6", "0.0.6")],
)
def test_a_links_numbers_get_the_readers_decimal_mark_unless_they_are_mistyped(client, name, given, russian):
    for language, shown in {"ru": russian, "en": given}.items():
        page = client.get("/calc/ols", query_string={name: given, "open": "prediction", "lang": language}).text
        assert typed(page, name) == shown


def test_a_folded_number_is_shown_and_does_not_pass_to_a_new_table(send):
    model = {"table": TABLE, "y": "sales", "x": "price", "degree": "2", "alpha": "0.1"}
    assert "Polynomial degree: <b>2</b>" in send("ols", **model)
    assert typed(send("ols", **model | {"table": TABLE + "\n8;15;7"}), "degree") == "2"

    page = send("ols", **model | {"table": "a;b\n1;2\n2;5\n3;5\n4;9"})
    assert (typed(page, "degree"), typed(page, "alpha")) == ("1", "0.1")
    assert "were reset: Polynomial degree." in page


def test_the_tables_caption_states_only_what_overrules_the_reader(send):
    assert re.search(r'class="in-force">\s*</small>', send("ols", table=TABLE))
    assert "Column names: <b>there are none</b>" in send("ols", table=TABLE, header="false")


def test_a_calculator_without_data_keeps_its_folded_numbers(send):
    send("power")
    assert typed(send("power", target="0.95"), "target") == "0.95"


def test_a_regressor_that_becomes_the_response_gives_up_its_place(send):
    send("ols", table=TABLE, y="sales", x="code")
    assert chosen(send("ols", table=TABLE, y="code", x=["price", "code"]), "x") == ["price"]
    assert chosen(send("ols", table=TABLE, y="price", x="price"), "x") == ["sales"]


def test_a_retyped_header_keeps_its_expressions_and_categories(send):
    model = {"y": "log(sales)", "x": ["price^2", "code"], "as_text": "code"}
    send("ols", table=TABLE, **model)
    page = send("ols", table=TABLE.replace("price;sales;code", "cost;sold;kind"), **model, **{"was:edited": "true"})
    assert '<option value="log(sold)" selected>' in page
    assert (chosen(page, "x"), chosen(page, "as_text")) == (["cost^2", "kind"], ["kind"])


def test_a_labelled_column_stays_categories_under_a_new_name(send):
    table = '#source {"kind":"variables","labels":{"code":{"7":"north","9":"south"}}}\n' + TABLE.replace(";", "\t")
    assert "south" in send("ols", table=table, y="sales", x="code")
    page = send("ols", table=table.replace("\tcode", "\tregion"), y="sales", x="code", **{"was:edited": "true"})
    assert chosen(page, "x") == chosen(page, "as_text") == ["region"]


@pytest.mark.parametrize(
    ("term", "old", "new", "expected"),
    [
        ("log(p)*p index", "p", "q", "log(q)*p index"),
        ("log(p)", "p", "2020", "log(`2020`)"),
        ("log(`2`)^2", "2", "dose", "log(dose)^2"),
        ("log(log)", "log", "logs", "log(logs)"),
        ("b1*exp(b2*b)", "b", "budget", "b1*exp(b2*budget)"),
    ],
)
def test_a_name_is_replaced_only_where_it_names_the_column(term, old, new, expected):
    assert renamed(term, {old: new}, [old, "p index"], [new, "p index"]) == expected


def test_moved_points_end_with_their_sample(send):
    simulated = {"data": "food-spending", "y": "food", "x": "income", "n": "60"}
    send("ols", **simulated)
    moved = json.dumps([[3, "food", 1]])
    assert "Row 4" in send("ols", **simulated, moved=moved)

    page = send("ols", **simulated | {"seed": "2"})
    assert typed(page, "moved") == ""
    assert "back in their places" in page


@pytest.mark.parametrize("moved", ['[[900, "rent", 1]]', '[[0, "nothing", 1]]', "[[1"])
def test_an_address_whose_points_do_not_fit_still_opens(client, moved):
    page = client.get("/calc/ols", query_string={"moved": moved, "lang": "en"}).text
    assert "back in their places" in page
    assert 'class="values"' in page


def test_moved_points_are_put_back_by_a_plain_button(send):
    model = {"table": TABLE, "y": "sales", "x": "price"}
    page = send("ols", **model, moved='[[0, "sales", 30]]')
    assert "not the original data" in page
    assert ">30<" not in page[page.index('data-part="preview"') : page.index('<details class="reading"')]
    assert "not the original data" not in send("ols", **model, put_back="all")


def test_a_link_that_the_first_release_saved_opens_as_it_was(student, client, db, clock):
    fields = [("calculator", "ols"), ("moved", '[[0,"sales",4]]'), ("table", TABLE), ("was", "|1"), ("data", "")]
    fields += [("y", "sales"), ("y:expression", ""), ("x", ""), ("x", "price"), ("x", ""), ("degree", "2")]
    token = saved.save(db, student.user, saved.Label(title="old"), "ols", fields, clock())

    page = client.get(f"/saved/{token}?lang=en").text
    assert (typed(page, "degree"), chosen(page, "x")) == ("2", ["price"])
    assert "3 → 4" in page


def test_coefficients_are_listed_by_name_and_do_not_pass_to_a_new_table(send):
    model = {"table": TABLE, "y": "sales", "x": ["price", "log(code)"], "open": ["t-test", "restrictions"]}
    model |= {"coefficient": "2", "restrictions": "price = 1"}

    listed = re.search(r'<select name="coefficient".*?</select>', send("ols", **model), re.DOTALL)[0]

    assert re.findall(r'value="(.*?)"( selected)?', listed) == [
        ("", ""),
        ("intercept", ""),
        ("price", " selected"),
        ("log(code)", ""),
    ]
    page = send("ols", **model | {"table": "a;b\n1;2\n2;5\n3;5\n4;9"})
    assert "were reset: Coefficient to test, Linear restrictions." in page


def test_the_model_follows_a_step_that_is_renamed_mistyped_and_removed(send):
    model = {"table": TABLE, "y": "sales"}
    send("ols", **model, x=["z^2", "w", "code"], steps=["z = log(price)", "w = z + price"])
    page = send("ols", **model, x=["z^2", "w", "code"], steps=["lp = log(price)", "w = z + price"])
    assert chosen(page, "x") == ["lp^2", "w", "code"]
    assert 'value="w = lp + price"' in page

    model["x"] = ["lp^2", "w", "code"]
    assert "Taken out" not in send("ols", **model, steps=["lp log(price)", "w = lp + price"])
    page = send("ols", **model, steps=["other = price^3"])
    assert chosen(page, "x") == ["code"]
    assert "no step makes the column now: lp^2, w." in page


def test_a_time_that_a_step_made_passes_to_another_calculator_and_goes_with_the_step(send):
    model = {"table": TABLE, "y": "sales", "x": "price", "time": "s"}
    assert '<option value="s" selected' in send("ols", **model, steps="s = 10 - row", was="|")
    page = send("ols", **model, steps="")
    assert "no step makes the column now: s." in page
    assert '<option value="s"' not in page
