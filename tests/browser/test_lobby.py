from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support import users


def section(player, name):
    return player.page.locator(f"[data-section={name}]")


def test_two_people_meet_in_the_lobby(visit):
    member, guest = visit().as_member().in_lobby(), visit().as_guest().in_lobby()
    member.press_on(section(member, "players").get_by_role("link", name=guest.nick))
    member.follow("Other terms")
    expect(member.page.get_by_label("Their nick")).to_have_value(guest.nick)
    member.press("15×15")
    member.press("1, delay 7")
    member.fill(variant="no-territory", start="cross", colour="red", instant_win="15")
    member.press("Invite")

    expect(section(guest, "mine")).to_contain_text(
        "No territory · 15×15 · 1 min, 7 s delay · one cross · instant win at 15"
    )
    guest.press_on(section(guest, "mine").get_by_role("button", name="Accept"))
    expect(member.on_board(".dot")).to_have_count(4)

    member.in_lobby()
    row = section(member, "players").locator("li").filter(has_text=guest.nick)
    expect(row.get_by_role("link", name="playing")).to_be_visible()
    expect(section(member, "mine")).to_contain_text(guest.nick)
    expect(section(member, "mine")).not_to_contain_text("Your turn")
    guest.move("aa")
    expect(section(member, "mine")).to_contain_text("Your turn")
    guest.close_tab()
    expect(row).to_have_count(0)


def test_open_invitations_come_and_go_and_the_lobby_leads_to_the_game(visit, server):
    player, other = visit().as_guest().in_lobby(), users.new_guest(server)
    others_page = other.connect("/ws/lobby/")
    invitations = section(player, "invitations")
    link = other.invite()
    expect(invitations.locator(f"button[formaction^='{link}']")).to_be_visible()
    other.post(f"{link}cancel/")
    expect(invitations).not_to_contain_text(other.nick)
    others_page.close()

    link = player.person.invite(handicap=4)
    expect(invitations).to_contain_text(player.nick)
    expect(invitations.locator(f"button.for-others[formaction^='{link}']")).to_be_hidden()
    other.post(link)
    expect(player.on_board(".dot.blue")).to_have_count(4)


def test_invitations_and_their_answers_reach_a_phone_on_any_page(visit, server):
    player, other = visit(**PHONE).as_guest(), users.new_guest(server)
    player.page.goto("/invitations/new/")
    # A fault in a field that is then hidden must not stop the form.
    player.fill(minutes="0", audience="player", opponent=other.nick)
    player.press("No clock")
    player.press("Invite")
    player.expect_text("main .terms", "no clock")
    link = urlsplit(player.page.url).path

    player.in_lobby()
    other.post(f"{link}decline/")
    notice = player.page.get_by_text(f"{other.nick} declined your invitation.").first
    expect(notice).to_be_in_viewport()
    player.press("Dismiss")
    expect(notice).to_be_hidden()

    player.page.goto("/rules/")
    other.invite(audience="player", opponent=player.nick)
    player.follow(f"{other.nick} invites you to play.")
    player.press("Decline")
    expect(player.button("Decline")).to_have_count(0)

    link = player.person.invite(audience="link", colour="red")
    player.page.goto("/rules/")
    other.post(link)
    player.follow(f"Your game against {other.nick} has begun.")
    player.expect_board()
