from tests.fixtures import everything


def test_a_guest_matches_a_list_and_nothing_is_stored(client, db):
    before = everything(db)

    reply = client.post(
        "/api/v1/lists/match?lang=en", json={"text": "Part 1\n4) Orbits and periods\n5) Quasars\n\n___ Dean"}
    )

    assert reply.json == {
        "questions": [
            {"number": "4", "text": "Orbits and periods", "section": "Part 1", "cards": ["kepler"]},
            {"number": "5", "text": "Quasars", "section": "Part 1", "cards": []},
        ],
        "left_out": ["___ Dean"],
    }
    assert everything(db) == before


def test_no_list_is_refused_by_its_field(client):
    for sent in ({}, {"text": 5}, {"text": " "}):
        reply = client.post("/api/v1/lists/match", json=sent)
        assert (reply.status_code, reply.json["error"]["field"]) == (422, "text")
