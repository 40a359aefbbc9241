from playwright.sync_api import expect

from tests.browser.player import Player, play
from tests.support.clients import PASSWORD, fresh_nick


def test_signing_up_confirming_and_resetting_by_mail(visit, post_office):
    member, address = visit(), "jadwiga@example.org"
    member.page.goto("/accounts/signup/")
    member.fill(nick="Jadwiga", password1=PASSWORD, password2=PASSWORD, email=address)
    member.page.locator("main button.primary").click()
    member.page.goto(post_office.link_for(address))
    member.expect_text(".flash:visible", "Your address is confirmed.")

    elsewhere = visit()
    elsewhere.page.goto("/accounts/login/")
    elsewhere.follow("Forgotten password?")
    elsewhere.fill(email=address)
    elsewhere.press("Send me a link")
    elsewhere.page.goto(post_office.link_for(address))
    elsewhere.fill(password1="nowe dobre hasło", password2="nowe dobre hasło")
    elsewhere.press("Change the password")
    elsewhere.expect_text(".account", "Jadwiga")
    member.page.reload()
    member.expect_text(".account", "Log in")


def test_an_open_table_shows_the_nick_of_a_guest_who_signs_up(table):
    blue, red = table()
    play(blue, red, "aa bb")
    other_tab, nick = Player(red.page.context.new_page()), fresh_nick("Żaneta")
    other_tab.page.goto("/accounts/signup/")
    other_tab.fill(nick=nick, password1=PASSWORD, password2=PASSWORD)
    other_tab.page.locator("main button.primary").click()
    for player in (blue, red):
        expect(player.page.locator(".seat .side")).to_have_text([blue.nick, nick])
    expect(blue.page).to_have_title(f"● Your turn · {blue.nick} – {nick} · Kropki")
    play(blue, red, "cc dd")
    blue.follow(nick)
    blue.expect_text("h1", nick)


def test_one_click_pairs_two_members_for_a_rated_game(visit):
    players = visit().as_member(), visit().as_member()
    for player in players:
        player.page.locator("[value=territory-15]").click()
    for player in players:
        player.expect_text("#stakes", "+162 for a win")
    blue, red = sorted(
        players, key=lambda each: each.nick not in each.page.inner_text("#seat-blue")
    )
    play(blue, red, "aa bb")
    red.press("Resign")
    red.press("Yes, resign")
    expect(blue.page.locator(".seat .change")).to_have_text(["+162", "−162"])
    blue.follow(red.nick)
    blue.expect_text("#against", "you won 1")
    blue.expect_text(".standing >> nth=0", "1338?")


def test_a_guest_is_warned_before_logging_out_for_good(visit):
    guest, questions = visit().as_guest(), []
    guest.page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    guest.press("Log out")
    guest.page.goto("/accounts/login/")
    guest.expect_text("main", "Signing up keeps them")
    assert "cannot log in again" in questions[0]
