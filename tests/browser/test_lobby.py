import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support.proxy import Proxy


def section(player, name):
    return player.page.locator(f"[data-section={name}]")


def test_two_people_meet_in_the_lobby(visit):
    member, guest, onlooker = visit().as_member(), visit().as_guest(), visit()
    for player in (member, guest, onlooker):
        player.in_lobby()
    section(member, "players").get_by_role("link", name=guest.nick).click()
    expect(member.page.get_by_label("Their nick")).to_have_value(guest.nick)
    member.press("15×15")
    member.press("1, delay 7")
    member.fill(variant="no-territory", start="cross", colour="red", instant_win="15")
    member.press("Invite")

    expect(section(guest, "mine")).to_contain_text(
        "No territory · 15×15 · 1 min, 7 s delay · one cross · instant win at 15"
    )
    expect(section(onlooker, "invitations")).not_to_contain_text(member.nick)
    section(guest, "mine").get_by_role("button", name="Accept").click()
    guest.expect_turn()
    expect(member.on_board(".dot")).to_have_count(4)
    row = section(onlooker, "players").locator("li").filter(has_text=member.nick)
    expect(row.get_by_role("link", name="playing")).to_be_visible()

    member.page.goto("/")
    expect(section(member, "mine")).to_contain_text(guest.nick)
    expect(section(member, "mine")).not_to_contain_text("Your turn")
    guest.move("aa")
    expect(section(member, "mine")).to_contain_text("Your turn")


def test_an_open_invitation_comes_and_goes(visit):
    inviter, other = visit().as_guest(), visit().as_guest().in_lobby()
    inviter.invite()
    expect(section(other, "invitations")).to_contain_text(inviter.nick)
    inviter.press("Cancel the invitation")
    expect(section(other, "invitations")).not_to_contain_text(inviter.nick)

    inviter.invite(handicap="4")
    inviter.page.goto("/")
    row = f"li:has-text('{inviter.nick}') button"
    expect(section(inviter, "invitations").locator(row)).to_be_hidden()
    section(other, "invitations").locator(row).click()
    expect(inviter.on_board(".dot.blue")).to_have_count(4)


def test_an_invitation_reaches_another_page_and_can_be_declined(visit):
    inviter, invitee = visit().as_guest(), visit().as_guest()
    invitee.page.goto("/games/")
    inviter.invite(audience="player", opponent=invitee.nick)
    invitee.page.get_by_role("link", name=f"{inviter.nick} invites you to play.").click()
    invitee.press("Decline")
    inviter.expect_text("main", "This invitation was declined.")


def test_a_link_works_for_someone_with_no_account(visit):
    member, friend = visit().as_member(), visit()
    link = member.invite(audience="link", variant="old-standard", colour="red")
    friend.page.goto(link)
    friend.fill(nick="Zośka")
    friend.press("Accept as a guest")
    friend.move("aa")
    member.expect_text("#seat-blue", "*Zośka")


def test_a_guest_is_shown_why_other_rules_are_closed(visit):
    guest = visit().as_guest().in_lobby()
    guest.page.get_by_role("link", name="New game").click()
    expect(guest.page.get_by_role("radio", name="No territory")).to_be_disabled()
    guest.expect_text("main", "Guests can invite only on territory rules.")


def test_a_guest_is_the_same_after_closing_the_browser(visit):
    guest = visit().in_lobby()
    guest.press("Play as a guest")
    nick = guest.page.locator(".account .nick").inner_text()
    kept = [cookie for cookie in guest.page.context.cookies() if cookie["expires"] > 0]
    guest.page.close()
    again = visit(is_fresh=True, storage_state={"cookies": kept})
    again.page.goto("/")
    again.expect_text(".account", nick)


def test_someone_who_leaves_drops_off_the_list(visit):
    stays, leaves = visit().as_guest().in_lobby(), visit().as_guest().in_lobby()
    expect(section(stays, "players")).to_contain_text(leaves.nick)
    leaves.page.close()
    expect(section(stays, "players")).not_to_contain_text(leaves.nick)


@pytest.fixture
def proxy(server):
    with Proxy(server, delay=0.1) as proxy:
        yield proxy


def test_a_private_invitation_is_not_offered_to_anyone(visit):
    inviter, other = visit().as_guest(), visit()
    inviter.page.goto("/invitations/new/")
    inviter.page.get_by_label("Private").check()
    expect(inviter.page.get_by_label("Whoever gets my link")).to_be_checked()
    expect(inviter.page.get_by_label("Anyone", exact=True)).to_be_disabled()
    inviter.press("Invite")
    inviter.expect_text("h1", "Your invitation by link")
    other.page.goto("/")
    expect(section(other, "invitations")).not_to_contain_text(inviter.nick)


def test_a_fault_in_a_hidden_field_does_not_stop_an_invitation(visit, proxy):
    inviter = visit(proxy.url, **PHONE).as_guest()
    inviter.page.goto("/invitations/new/")
    inviter.fill(minutes="0", audience="link")
    inviter.page.get_by_label("No clock").tap()
    inviter.page.get_by_role("button", name="Invite").tap()
    inviter.expect_text("main .terms", "no clock")


def test_the_lobby_tells_of_a_declined_invitation(visit, proxy):
    inviter, invitee = visit(proxy.url, **PHONE).as_guest(), visit().as_guest().in_lobby()
    inviter.invite(audience="player", opponent=invitee.nick)
    inviter.page.goto("/")
    section(invitee, "mine").get_by_role("button", name="Decline").dblclick()
    notice = inviter.page.get_by_text(f"{invitee.nick} declined your invitation.").first
    expect(notice).to_be_in_viewport()
    section(inviter, "mine").get_by_role("button", name="Dismiss").tap()
    expect(notice).to_be_hidden()
