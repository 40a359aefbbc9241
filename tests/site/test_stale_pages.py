"""A page that outlives its log-in acts for nobody else, and leads back."""

from urllib.parse import parse_qs, urlsplit

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts import links
from accounts.models import User
from accounts.services import identity
from games.lobby import invitations
from games.models import Game, Seek
from kropki import Options
from players.services import deletion
from tests.site.test_repeats import SIGN_UP, browser, cookies_of, form_at, user_of
from tests.support.clients import PASSWORD
from tests.support.matches import Match

LOG_IN = {"username": "Żaneta", "password": PASSWORD}
PLAY_NOW = {"setting": "territory-15"}
AS_A_BROWSER = {"Accept": "text/html,*/*;q=0.8"}


def log_out(client, member=None):
    client.post("/accounts/logout/", form_at(client))


def become_a_guest(client, member):
    log_out(client)
    client.post("/accounts/guest/", form_at(client))


ENDS = {
    "log-out": log_out,
    "new password": lambda _, member: identity.set_password(member, PASSWORD),
    "ban": lambda _, member: User.objects.filter(pk=member.pk).update(is_banned=True),
    "deletion": lambda _, member: deletion.delete_account(member),
    "expiry": lambda *_: Session.objects.update(expire_date=timezone.now()),
    "a guest in another tab": become_a_guest,
}


def next_of(address):
    assert urlsplit(address).path == "/accounts/login/"
    return parse_qs(urlsplit(address).query)["next"][0]


@pytest.mark.parametrize("end", ENDS)
def test_a_members_page_never_acts_as_a_guest(member, other, tournament, end):
    client, cup = browser(member), tournament(0, allows_guests="on")
    link = invitations.invite(other, Options(), None, is_rated=True).get_absolute_url()
    form = form_at(client)
    ENDS[end](client, member)
    users = User.objects.count()
    for address, fields, back in [
        (link, {}, link),
        ("/pairing/", PLAY_NOW, "/pairing/"),
        ("/pairing/correspondence/", {}, "/pairing/"),
        ("/computer/", {}, "/computer/"),
        ("/games/import/", {"text": "(;GM[40]SZ[9]RU[russian])"}, "/games/import/"),
        (f"{cup.url}join/", {}, cup.url),
    ]:
        answer = client.post(address, form | fields)
        assert next_of(answer.url) == back
        assert "You are logged out" in client.get(answer.url).text
    assert (User.objects.count(), Game.objects.count(), Seek.objects.count()) == (users, 0, 0)


def test_a_members_page_does_not_act_as_the_member_who_has_logged_in_since(member, other):
    client = browser(other)
    form = form_at(client, **PLAY_NOW)
    log_out(client)
    client.post("/accounts/login/", form_at(client, **LOG_IN))
    assert "now logged in as Żaneta" in client.post("/pairing/", form, follow=True).text
    assert not Seek.objects.exists()


@pytest.mark.parametrize("entrance", [("signup", SIGN_UP), ("login", LOG_IN)])
def test_a_guests_page_acts_for_their_account_but_only_with_the_new_token(member, guest, entrance):
    client = browser(guest)
    form = form_at(client, **PLAY_NOW)
    client.post(f"/accounts/{entrance[0]}/", form_at(client, **entrance[1]))
    assert client.post("/pairing/", form).status_code == 403
    client.post("/pairing/", form | {"csrfmiddlewaretoken": client.cookies["csrftoken"].value})
    assert Seek.objects.get().user == user_of(client)


def test_a_request_that_crosses_a_sign_up_does_not_take_the_new_cookie_away(guest):
    client = browser(guest)
    other_tab = browser(cookies=cookies_of(client))
    client.post("/accounts/signup/", form_at(client, **SIGN_UP))
    assert "sessionid" not in other_tab.get("/tournaments/").cookies


@pytest.mark.parametrize(
    ("referrer", "back"),
    [
        ("http://testserver/games/?player=Bartek", "/games/?player=Bartek"),
        ("https://example.org/", "/players/Bartek/"),
        ("http://testserver//example.org/", "/players/Bartek/"),
        ("", "/players/Bartek/"),
    ],
)
def test_a_button_leads_back_to_its_page_on_this_site(client, other, referrer, back):
    answer = client.post("/players/Bartek/tie/", headers={"Referer": referrer})
    assert next_of(answer.url) == back


def test_a_browser_that_opens_a_buttons_address_gets_a_page(client_of, member, other, tournament):
    client, game = client_of(member), Match(member, other).url
    link, cup = invitations.invite(member, Options(), None).get_absolute_url(), tournament(0).url
    for address, page in {
        "/players/Bartek/tie/": "/players/Bartek/",
        f"{link}cancel/": link,
        f"{game}rematch/": game,
        f"{cup}join/": cup,
        "/accounts/tokens/1/revoke/": "/accounts/tokens/",
        "/vacation/": "/",
    }.items():
        assert client.get(address, headers=AS_A_BROWSER).get("Location") == page
        assert client.get(address).status_code == 405


def test_the_header_leads_back_from_any_page_but_never_to_an_entrance(client, member):
    for page, query in {
        "/games/?player=a": "?next=%2Fgames%2F%3Fplayer%3Da",
        "/": "",
        "/accounts/login/?next=/rules/": "?next=%2Frules%2F",
        links.reset_path(member): "",
    }.items():
        header = client.get(page).text.partition("</header>")[0]
        assert f'href="/accounts/login/{query}"' in header
        assert f'href="/accounts/signup/{query}"' in header


@pytest.mark.parametrize("page", ["/accounts/email/", "/accounts/data/", "/games/", "/studies/"])
def test_the_browser_keeps_no_page_of_a_log_in(client_of, member, page):
    assert "no-store" in client_of(member).get(page).get("Cache-Control", "")
