import pytest
from werkzeug.security import check_password_hash

from app.services.accounts import groups, users
from app.services.operations.installation import open_database
from tests.fixtures import PASSWORD


def is_signed_in(client):
    return client.get("/api/v1/session").status_code == 200


def sign_in(app, password, address="192.0.2.1", username="student", **headers):
    client = app.test_client()
    client.environ_base |= {"REMOTE_ADDR": address, **headers}
    return client.submit("/login", username=username, password=password).status_code


def test_sign_up_leads_to_the_first_card_and_makes_no_instructor(client, db):
    reply = client.submit("/signup", username="Аня", password=PASSWORD)

    assert 'data-card="moon-phases"' in client.get(reply.location).text
    assert not users.named(db, "аня").is_instructor


def test_a_password_is_stored_as_a_salted_scrypt_hash(settings, clock):
    db = open_database(settings, clock())
    first, second = (users.create(db, name, PASSWORD, clock()).password_hash for name in "ab")
    db.close()

    assert first.startswith("scrypt:") and first != second and check_password_hash(first, PASSWORD)


@pytest.mark.parametrize(
    ("username", "password", "cause"),
    [
        ("STUDENT", PASSWORD, "taken"),
        ("ｓtudent", PASSWORD, "taken"),
        ("two words", PASSWORD, "no spaces"),
        ("x" * 65, PASSWORD, "up to 64"),
        ("new", "short", "8 to 256"),
    ],
)
def test_a_refused_sign_up_says_why_and_keeps_the_name(student, client, username, password, cause):
    reply = client.submit("/signup", username=username, password=password)

    assert reply.status_code == 422
    assert cause in reply.text and f'value="{username}"' in reply.text and password not in reply.text


def test_a_whole_class_signs_up_from_one_address(app):
    replies = [app.test_client().submit("/signup", username=f"s{n}", password=PASSWORD) for n in range(120)]

    assert {reply.status_code for reply in replies} == {303}


def test_failed_sign_ins_are_throttled_across_workers_per_account_and_address(student, signed_in, make_app, clock):
    workers = [make_app(), make_app()]
    signed_in("neighbour")

    assert {sign_in(workers[attempt % 2], "wrong") for attempt in range(10)} == {422}

    assert [sign_in(worker, PASSWORD) for worker in workers] == [429, 429]
    assert sign_in(workers[0], PASSWORD, address="192.0.2.2") == 303
    assert sign_in(workers[0], PASSWORD, username="neighbour") == 303
    clock.advance(minutes=15)
    assert sign_in(workers[0], PASSWORD) == 303


@pytest.mark.parametrize(("proxies", "status"), [(0, 429), (1, 303)])
def test_a_forwarded_address_is_believed_only_when_configured(student, make_app, proxies, status):
    app = make_app(trusted_proxies=proxies)
    for _ in range(10):
        sign_in(app, "wrong", HTTP_X_FORWARDED_FOR="198.51.100.1")

    assert sign_in(app, PASSWORD, HTTP_X_FORWARDED_FOR="198.51.100.2") == status


@pytest.mark.parametrize("username", ["nobody", "", "a\0b"])
def test_an_unknown_name_is_refused_like_a_wrong_password(client, username):
    assert "Wrong username or password" in client.submit("/login", username=username, password=PASSWORD).text


def test_changing_the_password_needs_the_old_one_and_ends_other_sign_ins(student, client, app):
    client.submit("/login", username="student", password=PASSWORD)

    assert student.submit("/settings/password", current_password="wrong", password="a new one").status_code == 422
    assert is_signed_in(client)
    student.submit("/settings/password", current_password=PASSWORD, password="a new one")

    assert (is_signed_in(student), is_signed_in(client)) == (True, False)
    assert (sign_in(app, PASSWORD), sign_in(app, "a new one")) == (422, 303)


def test_a_reset_link_works_once_and_ends_other_sign_ins(student, client, db, clock):
    link = f"/reset/{users.issue_reset(db, student.user.id, clock())}"

    assert client.get(link).status_code == 200
    assert client.submit(link, password="short").status_code == 422
    client.submit(link, password="a new one")

    assert (is_signed_in(client), is_signed_in(student)) == (True, False)
    assert client.submit(link, password="yet another").status_code == 404


def test_a_reset_link_expires(student, client, db, clock):
    secret = users.issue_reset(db, student.user.id, clock())
    clock.advance(days=2, seconds=1)

    assert client.get(f"/reset/{secret}").status_code == 404


@pytest.mark.parametrize(("mode", "plain", "invited"), [("open", 303, 303), ("link", 403, 303), ("closed", 403, 403)])
def test_sign_up_can_be_open_by_link_or_closed(make_app, instructor, db, mode, plain, invited):
    app, invitation = make_app(signup=mode), groups.create(db, instructor.user, groups.NewGroup(name="A")).invitation

    def sign_up(name, query):
        return app.test_client().submit(f"/signup{query}", username=name, password=PASSWORD).status_code

    assert (sign_up("a", ""), sign_up("b", f"?invitation={invitation}")) == (plain, invited)
    assert sign_up("c", "?invitation=guess") in (403, 404)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("/cards/kepler", "/cards/kepler"),
        *[(outside, "/study") for outside in ("//a.test", "https://a.test", "/\\a.test", "/\t/a.test")],
    ],
)
def test_sign_in_returns_only_to_this_site(student, client, target, expected):
    assert client.submit("/login", username="student", password=PASSWORD, next=target).location == expected


def test_a_restart_keeps_students_signed_in_and_signing_out_does_not(student, make_app):
    after_restart = make_app().test_client()
    after_restart.set_cookie("statcards", student.get_cookie("statcards").value)
    assert is_signed_in(after_restart)

    after_restart.submit("/logout")
    assert not is_signed_in(after_restart)
