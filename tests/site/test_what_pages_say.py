"""What a page tells someone, or offers them, because of who they are."""

import re
from html import unescape

from accounts.models import User
from games.lobby import invitations
from kropki import Options
from players.services import deletion
from runtime import timestamps
from tests.site.test_repeats import SIGN_UP, user_of
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE
from tests.support.matches import Match


def submit(client, address, **fields):
    """Sends the first form of a page's content, with its hidden fields."""
    form = client.get(address).text.partition("<main")[2].partition("</form>")[0]
    form = form[form.rindex("<form") :]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    action = re.search(r'<form[^>]* action="([^"]*)"', form)
    return client.post(unescape(action[1]) if action else address, dict(hidden) | fields)


def test_a_guest_is_told_what_logging_out_loses_and_logging_in_keeps(client_of, guest, member):
    warning = 'data-confirm="A guest cannot log in again'
    assert warning in client_of(guest).get("/rules/").text
    assert warning not in client_of(member).get("/rules/").text
    assert "from your time as a guest" in client_of(guest).get("/accounts/login/").text


def test_a_guest_s_cookie_outlasts_the_browser(client):
    cookie = client.post("/accounts/guest/").cookies["sessionid"]
    assert cookie["max-age"] >= 30 * 24 * 60 * 60


def test_a_guest_is_shown_why_other_rules_are_closed(client_of, guest):
    page = client_of(guest).get("/invitations/new/").text
    assert "disabled" in re.search(r'<input[^>]* value="no-territory"[^>]*>', page)[0]
    assert "Guests can invite only on territory rules." in page


def test_a_guest_signs_up_from_the_end_of_a_game_and_keeps_it(client_of, guest, member, match):
    game, client = match().play("aa bb").won_by(BLUE), client_of(guest)
    offer = re.compile(r'href="([^"]+)">Sign up and keep this game')
    assert not offer.search(client_of(member).get(game.url).text)
    assert submit(client, offer.search(client.get(game.url).text)[1], **SIGN_UP).url == game.url
    assert game.game.sides.red.user.nick == SIGN_UP["nick"]


def test_logging_in_leads_back_to_an_invitation(client, member, other):
    link = invitations.invite(other, Options(), None, invitee=member).get_absolute_url()
    answer = submit(client, f"/accounts/login/?next={link}", username="Żaneta", password=PASSWORD)
    assert (answer.url, user_of(client)) == (link, member)


def test_with_no_mail_a_forgotten_password_is_for_the_operator(client):
    assert "Ask whoever runs it" in client.get("/accounts/password/forgotten/").text


def test_a_member_who_is_not_staff_is_told_so_at_the_admin(client_of, member):
    page = client_of(member).get("/admin/", follow=True)
    assert page.status_code == 403
    assert "staff only" in page.text
    assert 'href="/">Back to the lobby' in page.text


def test_a_new_bot_s_owner_is_led_to_its_tokens(client_of, member):
    page = client_of(member).post("/accounts/bot/", {"password": PASSWORD}, follow=True).text
    assert "This account is a bot." in page
    assert "Create the token" in page


def test_both_are_told_that_a_guest_has_made_a_rated_invitation_casual(client_of, member, guest):
    link = invitations.invite(member, Options(), None, is_rated=True).get_absolute_url()
    table = client_of(guest).post(link).url
    for player in (member, guest):
        assert "so this game is casual" in client_of(player).get(table).text


def test_no_rematch_is_offered_with_a_deleted_account(client_of, member, other):
    game = Match(member, other, now=timestamps.now_ms()).play("aa")
    assert 'id="rematch"' in client_of(other).get(game.url).text
    deletion.delete_account(member)
    page = client_of(other).get(game.url).text
    assert "Your opponent has left the site." in page
    assert 'id="rematch"' not in page


def test_a_profile_shows_a_game_with_the_rating_that_it_changed(client_of, member, other):
    def start(**kind):
        return Match(member, other, is_rated=True, now=timestamps.now_ms(), **kind).play("aa bb")

    longer = start(is_private=True)
    start().won_by(BLUE)
    longer.won_by(BLUE)
    page = client_of(member).get("/players/Bartek/").text
    row = page.partition(f'href="{longer.url}"')[2].partition("</a>")[0]
    assert re.search(r"Lost Żaneta 1662\? .* −58", " ".join(re.sub(r"<[^>]*>", " ", row).split()))


def test_a_hidden_profile_says_that_its_player_is_banned(client, member):
    User.objects.update(is_banned=True)
    assert "This player is banned" in client.get(member.get_absolute_url()).text


def test_a_tournament_keeps_a_refused_nick_in_its_form_with_the_reason(client, tournament, guest):
    url = tournament(0, allows_guests="on").url
    page = client.post(f"{url}join/", {"nick": "Józek"}, follow=True).text
    own = page.partition('data-section="own"')[2].partition("</form>")[0]
    assert "That nick is taken" in own
    assert 'value="Józek"' in own


def test_a_winner_s_profile_shows_the_trophy(client, tournament):
    tournament(2, name="Mistrzostwa").start().play_out()
    trophies = client.get("/players/P1/").text.partition("trophies")[2]
    assert "Mistrzostwa" in trophies.partition("place-1")[2].partition("</li>")[0]
