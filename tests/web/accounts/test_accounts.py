import re
import time
from html import unescape

import pytest
from werkzeug.security import check_password_hash

from app.services.accounts import groups, sign_ins, users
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


def test_a_reset_link_of_the_first_release_works_once_and_ends_other_sign_ins(student, client, db, clock):
    link = f"/reset/{users.issue_reset(db, student.user.id, clock())}"

    assert client.get(link).headers["Referrer-Policy"] == "no-referrer"
    assert client.submit(link, password="short").status_code == 422
    client.submit(link, password="a new one")

    assert (is_signed_in(client), is_signed_in(student)) == (True, False)
    assert client.submit(link, password="yet another").status_code == 404


@pytest.mark.parametrize("passed", [{"days": 2, "seconds": 1}, {"days": -365}], ids=["in-time", "clock-set-back"])
def test_a_reset_link_expires(student, client, db, clock, passed):
    secret = users.issue_reset(db, student.user.id, clock())
    clock.advance(**passed)

    assert client.get(f"/reset/{secret}").status_code == 404
    assert "has expired" in client.submit("/reset", link=secret, password="a new one").text


def test_a_reset_lifts_the_pause_on_that_account_alone(app, student, signed_in, client, db, clock):
    signed_in("neighbour")
    for name in ("student", "neighbour") * 10:
        sign_in(app, "wrong", username=name)

    client.submit("/reset", link=users.issue_reset(db, student.user.id, clock()), password="a new one")

    assert (sign_in(app, "a new one"), sign_in(app, PASSWORD, username="neighbour")) == (303, 429)


def test_a_pause_does_not_outlast_a_clock_that_ran_ahead(app, student, clock):
    for _ in range(10):
        sign_in(app, "wrong")
    clock.advance(days=-365)

    assert sign_in(app, PASSWORD) == 303


def test_an_account_made_for_someone_takes_the_time_zone_of_its_first_password(client, db, clock):
    made = users.create(db, "made", None, clock())

    for zone in ("Asia/Omsk", "Europe/Paris"):
        client.submit("/reset", link=users.issue_reset(db, made.id, clock()), password=PASSWORD, time_zone=zone)

    assert users.named(db, "made").time_zone == "Asia/Omsk"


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


def holding(app, cookie):
    client = app.test_client()
    client.set_cookie("statcards", cookie)
    return client


@pytest.mark.parametrize("ending", ["/logout", "/login"])
def test_signing_out_or_in_anew_ends_a_copy_of_the_cookie_and_no_other_device(student, client, make_app, ending):
    client.submit("/login", username="student", password=PASSWORD)
    copy = holding(make_app(), student.get_cookie("statcards").value)
    assert is_signed_in(copy)

    student.submit(ending, username="student", password=PASSWORD)

    assert (is_signed_in(copy), is_signed_in(client)) == (False, True)


def test_the_first_releases_cookies_stay_signed_in_until_each_signs_out(app, student):
    sign = app.session_interface.get_signing_serializer(app).dumps
    before_any_page = {"_permanent": True, "_fresh": True, "_id": "0" * 128, "_user_id": student.user.sign_in_token}
    cookies = [sign(before_any_page), *(sign(before_any_page | {"csrf_token": letter * 40}) for letter in "ab")]
    assert [is_signed_in(holding(app, cookie)) for cookie in cookies] == [True, True, True]

    holding(app, cookies[1]).submit("/logout")

    assert [is_signed_in(holding(app, cookie)) for cookie in cookies] == [False, False, True]


def test_a_full_list_of_sign_outs_brings_none_of_them_back(app, student, client, monkeypatch):
    monkeypatch.setattr(sign_ins, "MOST_ENDED", 3)
    cookies = []
    for _ in range(4):
        client.submit("/login", username="student", password=PASSWORD)
        cookies.append(client.get_cookie("statcards").value)
        client.submit("/logout")

    assert not any(is_signed_in(holding(app, cookie)) for cookie in cookies)
    assert not is_signed_in(student)


@pytest.mark.parametrize(("days", "stays"), [(-2 / 1440, True), (-2000, True), (364, True), (366, False)])
def test_a_sign_in_lasts_a_year_and_survives_the_clock_being_set_back(student, monkeypatch, days, stays):
    moved = time.time() + days * 86400
    monkeypatch.setattr(time, "time", lambda: moved)

    assert is_signed_in(student) == stays


@pytest.mark.parametrize(
    ("page", "end"),
    [
        ("/cards/kepler?from=list", "/cards/kepler?from=list"),
        ("/join/{invitation}", "/join/{invitation}"),
        ("/signup?invitation={invitation}", "/join/{invitation}"),
        ("/signup?next=/exam", "/exam"),
        ("/login?next=/exam", "/exam"),
        ("/", "/study"),
        ("/reset", "/study"),
    ],
)
def test_the_headers_sign_in_keeps_the_page_and_the_invitation(student, instructor, client, db, page, end):
    invitation = groups.create(db, instructor.user, groups.NewGroup(name="A")).invitation
    link = unescape(re.search(r'href="(/login[^"]*)"', client.get(page.format(invitation=invitation)).text)[1])

    assert client.submit(link, username="student", password=PASSWORD).location == end.format(invitation=invitation)


def test_the_language_switch_overrules_a_language_in_the_address(client):
    link = unescape(re.search(r'href="(/language/ru[^"]*)"', client.get("/search?lang=en&q=moon").text)[1])

    reply = client.get(link, follow_redirects=True)

    assert '<html lang="ru">' in reply.text and reply.request.full_path == "/search?q=moon"


def test_a_stale_page_of_this_site_signs_out_and_another_sites_page_cannot(app, student):
    def leave(origin):
        return student.post("/logout", data={"csrf_token": "old"}, headers={"Origin": origin}).status_code

    copy = holding(app, student.get_cookie("statcards").value)

    assert [leave(origin) for origin in ("http://localhost.example", "http://localhost:81", "null")] == [400] * 3
    assert copy.get("/api/v1/session").status_code == 200
    assert [leave("http://localhost") for _ in range(2)] == [303] * 2
    assert 'name="departed"' in student.get("/").text
    assert copy.get("/api/v1/session").status_code == 401
