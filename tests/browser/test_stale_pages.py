"""Pages that outlive their log-in."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import users
from tests.support.clients import PASSWORD, Person, fresh_nick


def end_the_log_in(player):
    """Changes the password on another device, to the same one."""
    elsewhere = Person(player.server)
    elsewhere.post("/accounts/login/", username=player.nick, password=PASSWORD)
    passwords = dict.fromkeys(("current", "password1", "password2"), PASSWORD)
    assert elsewhere.post("/accounts/password/", **passwords).is_redirect


def log_in(player, nick):
    player.fill(username=nick, password=PASSWORD)
    player.press("Log in")
    player.expect_text(".account", nick)


def expect_path(player, path):
    expect(player.page).to_have_url(re.compile(rf"^http://[^/]+{re.escape(path)}(\?warn)?$"))


def test_a_member_who_was_logged_out_comes_back_to_accept_as_themselves(server, visit):
    link = users.new_member(server).invite(stakes="rated", colour="red")
    player = visit().as_member().in_lobby()
    end_the_log_in(player)
    player.press_on(player.page.locator(f"button.for-others[formaction^='{link}']"))
    player.expect_text("body", "You are logged out")
    log_in(player, player.nick)
    expect_path(player, link)
    player.press("Accept")
    player.expect_text("#seat-blue", player.nick)
    player.expect_text("#seat-blue", "1500?")


def test_a_guest_s_open_pages_go_on_after_a_sign_up_in_another_tab(server, visit):
    guest, red, nick = visit().as_guest(), users.new_guest(server), fresh_nick("Hela")
    guest.open_table(guest.person.start_game(red, size="9x9", clock="none"))
    form = guest.new_tab()
    form.page.goto("/invitations/new/")
    entrance = guest.new_tab()
    entrance.page.goto("/accounts/signup/")
    entrance.fill(nick=nick, password1=PASSWORD, password2=PASSWORD)
    entrance.press("Sign up")
    entrance.expect_text(".account", nick)

    guest.expect_text("#seat-blue", nick)
    expect(guest.page).to_have_title(f"● Your turn · {nick} – {red.nick} · Kropki")
    guest.move("aa")
    form.fill(audience="link")
    form.press("Invite")
    form.expect_text("h1", "Your invitation by link")
    form.expect_text(".account", nick)


def test_a_guest_who_logs_in_plays_on_at_the_open_table(server, visit):
    guest, nick = visit().as_guest(), users.new_member(server).nick
    guest.open_table(guest.person.start_game(users.new_guest(server), size="9x9", clock="none"))
    entrance = guest.new_tab()
    entrance.page.goto("/accounts/login/")
    log_in(entrance, nick)
    guest.expect_text("#seat-blue", nick)
    guest.move("aa")


def test_back_after_logging_out_shows_no_token_and_no_settings(visit):
    player = visit().as_member()
    player.page.goto("/accounts/email/")
    player.page.goto("/accounts/tokens/")
    player.fill(name="Kropla", password=PASSWORD)
    player.press("Create the token")
    expect(player.page.locator("#secret")).to_be_visible()
    expect(player.button("Log out")).to_be_hidden()
    player.page.locator("#menu .own").hover()
    player.press("Log out")
    player.expect_text(".account", "Log in")
    with pytest.raises(Exception, match="ERR_CACHE_MISS"):
        player.page.go_back()
    player.page.wait_for_url("chrome-error://chromewebdata/")
    player.page.evaluate("location.reload()")
    player.expect_text("body", "You are logged out")
    player.page.evaluate("history.go(-2)")
    expect_path(player, "/accounts/login/?next=/accounts/email/")
