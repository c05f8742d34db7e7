import pytest

from tests.checked_card import add_card


@pytest.fixture(autouse=True)
def _with_checks(content, resync):
    add_card(content)
    resync()


def test_cards_give_their_gist_and_points(client):
    cards = {card["id"]: card for card in client.get("/api/v1/cards?lang=en").json["cards"]}

    assert cards["fit"]["gist"].startswith("Compare") and cards["fit"]["points"][1] == "Noise never lowers $R^2$."


def test_a_listed_choice_is_marked_by_its_index_with_no_account(client):
    checks = {
        check["name"]: check for check in client.get("/api/v1/checks?lang=en").json["checks"] if check["card"] == "fit"
    }
    options = checks["noise"]["options"]

    replies = [client.post("/api/v1/checks/fit/noise", json={"answer": index}).json for index in range(3)]

    assert [check["kind"] for check in checks.values()] == ["formula", "formula", "choice", "order", "reading"]
    assert [reply["right"] for reply in replies] == [option.startswith("Plain") for option in options]
    assert all("The old fit is still there." in reply["explanation"] for reply in replies)


@pytest.mark.parametrize(
    ("address", "body", "status"),
    [
        ("fit/adjusted", {"answer": "1-(1-R^2)(n-1)/(n-k)"}, 200),
        ("fit/adjusted", {"answer": 1}, 200),
        ("fit/adjusted", {"answer": "1-("}, 422),
        ("fit/noise", {"answer": True}, 422),
        ("fit/noise", {"answer": 10**30}, 422),
        ("fit/noise", {}, 422),
        ("fit/noise", [], 422),
        ("fit/lost", {"answer": 0}, 404),
        ("lost/noise", {"answer": 0}, 404),
    ],
)
def test_what_cannot_be_marked_is_refused(client, address, body, status):
    reply = client.post(f"/api/v1/checks/{address}", json=body)

    assert reply.status_code == status and ("error" in reply.json) == (status != 200)


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("adjusted?answer=1-(1-R^2)(n-1)/(n-k)", ">Correct."),
        ("adjusted?answer=&give_up=", "The right formula"),
        ("adjusted?answer=<b>", "“&lt;b&gt;” is out of place"),
        ("steps?answer=0&answer=1&answer=2", ">Not that order"),
        ("steps?answer=0&answer=0&answer=2", "each of them once"),
        ("sign?answer=0", "<svg"),
    ],
)
def test_a_check_is_marked_on_its_page_with_no_scripts(client, query, shown):
    assert shown in client.get(f"/checks/fit/{query}&seed=5&lang=en").text
