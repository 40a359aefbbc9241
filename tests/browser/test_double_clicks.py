"""Forms that are sent twice over a slow line."""

import time

import pytest
from playwright.sync_api import expect

from tests.support import backstage
from tests.support.clients import PASSWORD, fresh_nick
from tests.support.proxy import Proxy

# What a page's own guard cannot stop: the browser drops the first request, and sends another.
_SEND_AGAIN = """([button, pause]) => {
  button.addEventListener("click", () => {
    setTimeout(() => HTMLFormElement.prototype.submit.call(button.form), pause * 1000);
  });
}"""


@pytest.fixture
def slow_proxy(server):
    with Proxy(server, delay=0.15) as proxy:
        yield proxy


def clicking_again_after(pause):
    def press(page, button):
        button.hover()
        expect(button).to_be_enabled()
        # Not through the locator, which would wait for the next page between the two.
        page.mouse.down()
        page.mouse.up()
        time.sleep(pause)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    return press


def sending_again_after(pause):
    def press(page, button):
        page.evaluate(_SEND_AGAIN, [button.element_handle(), pause])
        button.click(no_wait_after=True)

    return press


@pytest.fixture(
    params=[clicking_again_after(0.15), clicking_again_after(1), sending_again_after(0.25)],
    ids=["double click", "click a second later", "retry"],
)
def press_twice(request):
    def press(player, name):
        request.param(player.page, player.page.get_by_role("button", name=name, exact=True))

    return press


def test_accepting_as_a_guest_seats_one_guest(server, visit, slow_proxy, press_twice):
    inviter, friend = visit().as_guest(), visit(slow_proxy.url)
    link = inviter.invite(audience="link", colour="red", size="9")
    friend.page.goto(link.removeprefix(server.url))
    press_twice(friend, "Accept as a guest")
    friend.expect_turn()
    nick = friend.page.locator(".account .nick").inner_text()
    inviter.expect_text("#seat-blue", nick)
    [game_id] = server.backstage(backstage.games_of, nick)
    assert server.backstage(backstage.stored, game_id)[1] == []


@pytest.mark.parametrize("is_guest", [False, True])
def test_signing_up_logs_in(visit, slow_proxy, press_twice, is_guest):
    player, nick = visit().as_guest() if is_guest else visit(), fresh_nick("Hela")
    player.page.goto(f"{slow_proxy.url}/accounts/signup/")
    player.fill(nick=nick, password1=PASSWORD, password2=PASSWORD)
    press_twice(player, "Sign up")
    expect(player.page.locator(".account .nick")).to_have_text(nick)


def test_inviting_makes_one_invitation(visit, slow_proxy, press_twice):
    player = visit().as_guest()
    player.page.goto(f"{slow_proxy.url}/invitations/new/")
    player.fill(audience="link")
    press_twice(player, "Invite")
    player.expect_text("main", "Waiting for an answer")
    player.page.goto("/")
    expect(player.page.locator("[data-section=mine] li")).to_have_count(1)


def test_going_back_to_a_form_and_sending_it_again_is_no_repeat(visit):
    player = visit().as_guest()
    first = player.invite(audience="link")
    player.page.go_back()
    player.fill(audience="link")
    player.press("Invite")
    assert player.page.locator("#link").input_value() != first
