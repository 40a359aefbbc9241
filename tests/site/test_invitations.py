import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.services import identity
from games.lobby import invitations
from games.lobby.readers import Reader, Readers
from games.models import Game, Invitation
from games.rules.permissions import VariantNotAllowed
from kropki import Colour, Options, Variant
from kropki.clock import TimeControl
from tests.support.api import ApiClient

NEW = "/invitations/new/"


def expire():
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def test_the_defaults_make_an_open_territory_invitation(client_of, guest):
    response = client_of(guest).post(NEW)
    invitation = Invitation.objects.open().get()
    assert response.url == f"/invitations/{invitation.pk}/"
    assert (invitation.audience, invitation.options) == ("anyone", Options())
    assert invitation.time_control == TimeControl(180_000, 15_000)


def test_every_option_reaches_the_game(client_of, member, guest):
    fields = {"variant": "no-territory", "size": "39x32", "start": "four-crosses", "handicap": 3}
    fields |= {"instant_win": 15, "clock": "delay", "minutes": 1.5, "seconds": 7, "colour": "red"}
    link = client_of(member).post(NEW, fields).url
    response = client_of(guest).post(link)
    game = Game.objects.get()
    assert response.url == f"/games/{game.pk}/"
    assert game.options == Options(Variant.NO_TERRITORY, 39, 32, handicap=3, instant_win=15)
    assert game.time_control == TimeControl(90_000, delay=7000)
    assert [seat.user for seat in game.sides] == [guest, member]
    assert [dots.bit_count() for dots in game.opening.board.dots] == [11, 8]
    assert game.to_move == "red"


def test_a_random_colour_can_be_either(member, guest):
    links = (invitations.invite(member, Options(), None) for _ in range(40))
    assert len({invitations.accept(link.pk, guest).colour_of(guest.pk) for link in links}) == 2


@pytest.mark.parametrize("variant", ["no-territory", "old-standard"])
@pytest.mark.parametrize("route", [{}, {"audience": "link"}, {"opponent": "Żaneta"}])
def test_a_guest_invites_only_on_territory_rules(client_of, member, guest, variant, route):
    client = client_of(guest)
    refused = client.post(NEW, {"variant": variant, **route})
    assert (refused.status_code, Invitation.objects.count()) == (403, 0)
    assert "Guests can invite only on territory rules." in refused.text
    assert client.post(NEW, {"variant": "territory", **route}).status_code == 302


def test_the_service_itself_holds_the_rule(guest):
    with pytest.raises(VariantNotAllowed):
        invitations.invite(guest, Options(Variant.OLD_STANDARD), None)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"size": "4x20"}, "5 to 52"),
        ({"size": "53"}, "5 to 52"),
        ({"size": "big"}, "like 39x32"),
        ({"variant": "chess"}, "valid choice"),
        ({"size": "6x9", "start": "four-crosses"}, "at least 7 points"),
        ({"size": "5x5", "start": "cross", "handicap": 9}, "too small"),
        ({"handicap": 1}, "valid choice"),
        ({"minutes": "NaN"}, "Enter a number"),
        ({"minutes": 0}, "greater than or equal to 0.25"),
        ({"instant_win": 10**9}, "less than or equal to 999"),
        ({"opponent": "<i>nobody"}, "Nobody here is called &lt;i&gt;nobody"),
        ({"opponent": "żaneta"}, "against yourself"),
        ({"audience": "player"}, "Enter the nick of the player"),
    ],
)
def test_a_bad_invitation_says_why(client_of, member, fields, message):
    response = client_of(member).post(NEW, fields)
    assert message in response.text
    assert not Invitation.objects.exists()


def test_a_visitor_is_asked_to_come_in_first(client):
    assert 'name="next" value="/invitations/new/"' in client.get(NEW).text
    assert client.post(NEW).status_code == 403


def test_five_invitations_may_be_open_and_expired_ones_do_not_count(client_of, member):
    client = client_of(member)
    assert [client.post(NEW).status_code for _ in range(6)] == [302] * 5 + [409]
    expire()
    assert client.post(NEW).status_code == 302


def test_a_visitor_accepts_a_link_and_becomes_a_guest(client, client_of, member):
    link = client_of(member).post(NEW, {"audience": "link", "variant": "old-standard"}).url
    assert link not in client.get("/").text
    game = client.post(link).url
    assert client.get(game).context["you"]
    assert User.objects.filter(is_guest=True).count() == 1
    assert client_of(member).get(link).url == game


@pytest.mark.parametrize(
    ("close", "message"),
    [
        (lambda link, client: client.post(f"{link}cancel/"), "was cancelled"),
        (lambda link, client: expire(), "has expired"),
    ],
)
def test_a_closed_invitation_starts_no_game_and_makes_no_guest(
    client, client_of, member, close, message
):
    inviter = client_of(member)
    link = inviter.post(NEW).url
    close(link, inviter)
    assert message in client.post(link).text
    assert link not in client.get("/").text
    assert (Game.objects.count(), User.objects.count()) == (0, 1)


def test_only_the_right_people_answer_an_invitation(client_of, member, guest):
    inviter, invitee = client_of(member), client_of(guest)
    stranger = client_of(identity.create_guest())
    link = inviter.post(NEW, {"opponent": guest.nick}).url
    for client, action in [
        (inviter, ""),
        (inviter, "decline/"),
        (invitee, "cancel/"),
        (stranger, ""),
        (stranger, "decline/"),
        (stranger, "cancel/"),
    ]:
        assert client.post(link + action).status_code == 409
    assert link in invitee.get("/").text
    assert link not in stranger.get("/").text
    invitee.post(f"{link}decline/")
    assert "was declined" in inviter.get(link).text
    assert not Game.objects.exists()


@pytest.mark.parametrize("path", ["/invitations/nothing/", "/games/nothing/", "/games/%00/"])
def test_an_unknown_id_is_not_found(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize("size", ["20х20", "20Х20", "20×20", "20 X 20", " 20 x20 ", "20"])
def test_a_board_s_size_is_read_as_people_type_it(client_of, member, size):
    client_of(member).post(NEW, {"size": size})
    assert Invitation.objects.values_list("width", "height").get() == (20, 20)


@pytest.mark.parametrize(
    ("fields", "cause"), [({"handicap": 2}, "a handicap"), ({"opponent": "*Józek"}, "a guest")]
)
def test_an_invitation_that_cannot_be_rated_is_refused_with_the_cause(
    client_of, member, guest, fields, cause
):
    page = client_of(member).post(NEW, {"stakes": "rated", **fields})
    assert (page.status_code, f"{cause} cannot be rated" in page.text) == (400, True)
    answer = ApiClient(member).send("/invitations", stakes="rated", **fields)
    assert (answer.status_code, f"{cause} cannot be rated" in answer.text) == (400, True)
    assert not Invitation.objects.exists()


def test_a_visitor_is_asked_to_log_in_for_an_invitation_to_one_player(client, member, other):
    link = invitations.invite(member, Options(), None, invitee=other).get_absolute_url()
    assert "If that is you, log in." in client.get(link).text


def test_the_lobby_s_accept_button_warns_of_a_second_clock(client_of, member, other, match):
    link = invitations.invite(other, Options(), None).get_absolute_url()
    client = client_of(member)
    [address] = re.findall(f'formaction="({link}[^"]*)"', client.get("/").text)
    running = match(control=TimeControl(180_000))
    page = client.post(address, follow=True).text
    assert "You are playing a game with a clock." in page
    assert (running.url in page, Game.objects.count()) == (True, 1)
    [anyway] = re.findall(f'action="({link}[^"]*)"', page)
    assert client.post(anyway).url == Invitation.objects.get().game.get_absolute_url()


@pytest.mark.parametrize(
    ("running", "offered"),
    [(None, TimeControl(180_000)), (TimeControl(180_000), TimeControl.correspondence(3))],
)
def test_there_is_no_warning_without_two_live_games_and_a_clock(
    client_of, member, other, match, running, offered
):
    match(control=running)
    link = invitations.invite(other, Options(), offered).get_absolute_url()
    assert client_of(member).post(f"{link}?warn").url.startswith("/games/")


@pytest.mark.parametrize("colour", Colour)
def test_every_page_tells_the_inviter_that_the_game_has_begun(member, other, colour):
    game = invitations.accept(invitations.invite(member, Options(), None, colour=colour).pk, other)
    reader = Reader(member.pk, "en", "/games/")
    [notice] = Readers({reader}).views(None)[reader]["notices"]
    assert (notice["url"], "Bartek" in notice["text"]) == (game.get_absolute_url(), True)


def test_without_a_clock_its_fields_are_not_judged(client_of, member):
    client_of(member).post(NEW, {"clock": "none", "minutes": "0", "seconds": "x"})
    assert Invitation.objects.get().time_control is None


@pytest.mark.parametrize("way", [1, -1])
def test_the_lobby_lists_no_invitation_across_a_block(client_of, member, other, guest, way):
    blocker, blocked = (member, other)[::way]
    blocker.relationships.create(other=blocked, kind="blocks")
    link = invitations.invite(member, Options(), None).get_absolute_url()
    assert [link in client_of(reader).get("/").text for reader in (other, guest)] == [False, True]


def test_the_lobby_says_that_an_invitation_expired_until_that_is_seen(client_of, member):
    client = client_of(member)
    link = client.post(NEW).url
    expire()
    assert "Your invitation has expired." in client.get("/").text
    client.get(link)
    assert link not in client.get("/").text
