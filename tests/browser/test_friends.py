from contextlib import closing

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support import users
from tests.support.clients import play

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}


def test_on_a_phone_an_online_friend_is_invited_in_two_presses(visit, server):
    player, friend = visit(**SMALL_PHONE).as_member(), users.new_member(server)
    player.person.post(f"/players/{friend.nick}/tie/", tie="follow")
    player.person.invite(size="11x11", audience="link")
    page = player.in_lobby().page
    nick = page.locator(".friends-online").get_by_text(friend.nick)
    expect(nick).to_be_hidden()
    with closing(friend.connect("/ws/me/")) as news:
        expect(nick).to_be_in_viewport(ratio=1)
        expect(page.locator("button[value=old-standard]")).to_be_in_viewport(ratio=1)
        nick.tap()
        player.press_on(page.get_by_role("dialog").get_by_role("button", name="Invite"))
        assert news.next("invitation")["invitation"]["width"] == 11
    player.expect_text("h1", f"Your invitation to {friend.nick}")


def test_the_new_game_form_fits_a_screen_and_a_half(visit):
    page = visit(**SMALL_PHONE).as_member().page
    page.goto("/invitations/new/?opponent=Bartek")
    form = page.locator("#new-game").bounding_box()
    assert form["y"] + form["height"] <= 1.5 * 640


def test_other_terms_come_back_to_the_page_on_which_the_inviter_waits(visit):
    inviter, invitee = visit().as_member(), visit().as_member()
    link = inviter.invite(audience="player", opponent=invitee.nick, start="cross")
    invitee.page.goto(link)
    invitee.follow("Propose other terms")
    invitee.expect_text("#folded-choices", "Start: One cross")
    invitee.press("15×15")
    invitee.submit()
    inviter.expect_text("h1", f"{invitee.nick} proposes other terms")
    inviter.expect_text("main .terms", "15×15 · 3 min + 15 s · one cross")
    inviter.press("Accept")
    invitee.expect_board()


def test_two_members_follow_and_write_from_a_card(visit):
    ala, ola = visit().as_member().in_lobby(), visit(**PHONE).as_member().in_lobby()
    ala.page.locator(".players").get_by_text(ola.nick).dblclick()
    ala.press("Follow")
    expect(ala.page.locator("#menu [data-friends] .online")).to_have_text(ola.nick)
    ala.follow("Write")
    field = ala.page.get_by_label("Your message")
    ala.page.wait_for_load_state()
    field.fill("x" * 2001)
    field.press("Enter")
    ala.expect_text("#chat .refusal", "at most 2000 characters")
    expect(field).to_have_value("x" * 2001)
    field.fill(f"Look: {ala.server.url}/studies/new/?move=0&line=Baa,Wbb")
    field.press("Enter")
    expect(field).to_have_value("")

    ola.expect_text("#unread-messages", "1")
    ola.press_on(ola.page.locator(".bell.messages"))
    ola.press_on(ola.page.locator("#conversations .last"))
    expect(ola.page.locator("#unread-messages")).to_have_text("")
    ola.page.get_by_label("Your message").fill("Thanks")
    ola.press("Send")
    ala.expect_text("#chat .lines", "Thanks")
    expect(ala.page.locator("#unread-messages")).to_have_text("")
    ola.press_on(ola.page.locator("#chat bdi a"))
    expect(ola.on_board(".dot")).to_have_count(2)


def test_a_spectator_sees_pools_and_the_count_as_it_stands(visit, server):
    people = users.new_guest(server), users.new_guest(server)
    game_id = people[0].start_game(people[1], size="9x9", clock="none")
    spectator = visit()
    spectator.open_table(game_id)
    with closing(people[0].sit_at(game_id)) as blue, closing(people[1].sit_at(game_id)) as red:
        play(blue, red, ["ba", "bb", "ab", "hh", "cb", "hg", "bc"])
        spectator.expect_text("#seat-blue .captured", "1")
        expect(spectator.on_board(".ring.blue")).to_have_count(1)
        expect(spectator.page.locator("#seat-blue .online")).to_be_visible()
        spectator.page.get_by_label("Show pools and the count").uncheck()
        spectator.expect_text("#seat-blue .captured", "0")
        expect(spectator.on_board(".ring.blue")).to_have_count(0)
