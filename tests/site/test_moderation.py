import re

import pytest
from django.core.management import call_command
from django.test import Client

from accounts.models import User
from accounts.services import identity
from chat.models import Line
from games.models import Invitation
from games.play.presence import room_of
from players.models import Profile, Report, Sanction
from players.services import moderation
from tests.support.chat import post_line
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE
from tests.support.matches import refused


def chat(user, text, key="lobby"):
    return post_line(user.pk, key, text)


@pytest.fixture
def moderate(client_of, staff):
    def press(user, action, **fields):
        page = f"/admin/accounts/user/{user.pk}/change/"
        return client_of(staff).post(page, {"deed": action, **fields}, follow=True).text

    return press


def test_staff_see_a_reported_line_in_context_and_act_on_it(client_of, member, other, staff):
    chat(member, "before")
    line = chat(other, "<b>rude")
    chat(member, "after")
    client_of(member).post(
        f"/chat/lobby/{line.pk}/report/", {"reason": "abuse", "note": "<i>again"}
    )
    address = f"/admin/players/report/{Report.objects.get(accused=other).pk}/change/"
    page = client_of(staff).get(address).text
    assert (
        page.index(" before\n") < page.index("<mark>&lt;b&gt;rude</mark>") < page.index(" after\n")
    )
    assert "&lt;i&gt;again" in page
    assert f'<a href="/admin/accounts/user/{other.pk}/change/">Bartek</a>' in page
    for action in ("remove-line", "mute", "close"):
        client_of(staff).post(address, {"deed": action})
    assert (Line.objects.get(pk=line.pk).is_removed, Report.objects.get().is_closed) == (True, True)
    assert "Remove the chat message" in client_of(staff).get("/admin/players/sanction/").text
    assert list(Sanction.objects.values_list("moderator", "target")) == [(staff.pk, other.pk)] * 2


def test_a_game_is_reported_against_the_opponent(client_of, member, guest, match):
    game = match()
    client_of(member).post(f"{game.url}report/", {"reason": "cheating"})
    assert (Report.objects.get().accused, Report.objects.get().game_id) == (guest, game.id)


def test_nobody_reports_themselves(client_of, member):
    own = client_of(member)
    imported = own.post("/games/import/", {"text": "(;GM[40]SZ[9])"}).url
    for page in (member.get_absolute_url(), f"/chat/lobby/{chat(member, 'hej').pk}/", imported):
        response = own.post(f"{page}report/", {"reason": "other"})
        assert (response.status_code, "cannot report yourself" in response.text) == (403, True)
    assert not Report.objects.exists()


def test_the_report_form_shows_no_line_that_is_hidden(client_of, member, other, match):
    game = match(is_private=True)
    line = chat(other, "play on cd", room_of(game.id))
    address = f"/chat/{line.chat_id}/{line.pk}/report/"
    assert client_of(other).get(f"/chat/lobby/{line.pk}/report/").status_code == 404
    assert client_of(member).get(address).status_code == 404
    game.won_by(BLUE)
    assert "play on cd" in client_of(member).get(address).text
    client_of(member).post(address, {"reason": "cheating"})
    assert (Report.objects.get().accused, Report.objects.get().game_id) == (other, game.id)


def test_a_mute_and_its_undoing(moderate, member):
    moderate(member, "mute")
    with refused("muted"):
        chat(member, "hej")
    moderate(member, "unmute")
    assert chat(member, "hej").text == "hej"


def test_a_ban_and_its_undoing(moderate, client, client_of, member):
    own = client_of(member)
    own.post("/invitations/new/")
    moderate(member, "ban")
    assert (own.post("/invitations/new/").status_code, Invitation.objects.open().count()) == (
        403,
        0,
    )
    log_in = {"username": "Żaneta", "password": PASSWORD}
    assert "This account is banned" in client.post("/accounts/login/", log_in).text
    assert "banned" not in client.post("/accounts/login/", log_in | {"password": "x"}).text
    moderate(member, "unban")
    assert client.post("/accounts/login/", log_in).url == "/"


@pytest.mark.parametrize("action", ["ban", "clear-profile", "remove-line"])
def test_what_cannot_be_undone_is_asked_first(client_of, staff, member, other, action):
    Profile.objects.create(user=other, words="hej")
    client_of(member).post(f"/chat/lobby/{chat(other, 'rude').pk}/report/", {"reason": "abuse"})
    address = f"/admin/players/report/{Report.objects.get().pk}/change/"
    client = client_of(staff)
    assert f'name="deed" value="{action}"' not in client.get(address).text
    assert f'name="deed" value="{action}">Yes' in client.get(address, {"confirm": action}).text
    assert not Sanction.objects.exists()


@pytest.mark.parametrize("action", ["mute", "ban", "clear-profile", "rename"])
def test_an_action_that_comes_twice_is_done_and_logged_once(moderate, member, action):
    Profile.objects.create(user=member, words="hej")
    answers = [moderate(member, action, new_nick="Gracz7") for _ in range(2)]
    assert Sanction.objects.get().kind == action
    assert ["nothing was changed" in answer for answer in answers] == [False, True]


def test_a_renamed_member_is_told_and_logs_in_with_either_nick(moderate, member):
    def log_in(nick, password=PASSWORD):
        browser = Client()
        browser.post("/accounts/login/", {"username": nick, "password": password})
        return browser.get("/inbox/").text

    for nick in ("Gracz7", "Gracz8"):
        moderate(User.objects.get(pk=member.pk), "rename", new_nick=nick)
    for nick in ("żaneta", "Gracz8"):
        assert re.findall(r"changed your nick to (\w+)", log_in(nick)) == ["Gracz8"]
    identity.sign_up("Żaneta", "another password")
    assert "Gracz8" in log_in("Żaneta")
    assert "Gracz8" not in log_in("Żaneta", "another password") + log_in("Żaneta", "wrong")
    moderate(member, "ban")
    assert "Gracz8" not in log_in("Żaneta")


def test_two_moderators_who_act_at_once_leave_one_entry_each_time(staff, member):
    line = chat(member, "rude")
    for act in (
        lambda: moderation.sanction(staff, member, Sanction.Kind.MUTE),
        lambda: moderation.remove_line(staff, line),
    ):
        act()
        with pytest.raises(moderation.AlreadyDone):
            act()
    assert Sanction.objects.count() == 2


def test_a_closed_report_can_be_reopened(client_of, staff, member):
    address = f"/admin/players/report/{Report.objects.create(accused=member).pk}/change/"
    states = []
    for action in ("close", "close", "reopen"):
        client_of(staff).post(address, {"deed": action})
        states.append(Report.objects.get().is_closed)
    assert states == [True, True, False]


def test_someone_who_is_logged_in_is_told_of_each_ban_once(moderate, client_of, guest):
    own = client_of(guest)
    told = []
    for action in ("ban", "unban", "ban"):
        moderate(guest, action)
        told.append([own.get("/").text.count("This account is banned") for _ in range(2)])
    assert told == [[1, 0], [0, 0], [1, 0]]


def test_a_rename_is_checked_logged_and_reaches_old_games(moderate, client, member, other, match):
    game = match().won_by(BLUE)
    assert "is taken" in moderate(member, "rename", new_nick="bartek")
    assert "Latin or Cyrillic" in moderate(member, "rename", new_nick="<b>")
    moderate(member, "rename", new_nick="Gracz7")
    assert Sanction.objects.get().details == "Żaneta → Gracz7"
    assert "PB[Gracz7]" in client.get(f"/games/{game.id}.sgf").text


def test_staff_cannot_be_sanctioned_and_are_made_by_a_command(moderate, member):
    call_command("make_staff", "żaneta")
    assert "Staff cannot be sanctioned" in moderate(member, "ban")
    assert not User.objects.get(pk=member.pk).is_banned


def test_guest_entry_and_guest_chat_can_be_switched_off(client, client_of, staff, member, guest):
    link = client_of(member).post("/invitations/new/").url
    client_of(staff).post("/admin/accounts/sitesettings/", {"contact": "us"})
    for path, fields in [
        ("/accounts/guest/", {}),
        (link, {}),
        ("/pairing/", {"setting": "territory-15"}),
        ("/games/import/", {"text": "(;GM[40]SZ[9])"}),
    ]:
        assert "New guests cannot enter" in client.post(path, fields).text
    assert User.objects.filter(is_guest=True).count() == 1
    with refused("no-guest-chat"):
        chat(guest, "hej")
    assert chat(member, "hej").text == "hej"
