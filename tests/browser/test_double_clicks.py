"""Forms that are sent twice. tests/site/test_repeats.py has each kind of form."""

from playwright.sync_api import expect

from tests.support import backstage, users
from tests.support.clients import Person


def test_accepting_again_after_a_lost_answer_seats_one_guest(server, visit):
    inviter, friend = users.new_guest(server), visit()
    friend.page.goto(inviter.invite(audience="link", colour="red", size="9x9"))
    cookies = {cookie["name"]: cookie["value"] for cookie in friend.page.context.cookies()}
    lost = []

    def send_twice(route):
        request = route.request
        if request.method == "POST":
            lost.append(Person(server, cookies).http.post(request.url, data=request.post_data_json))
        route.continue_()

    friend.page.route("**/invitations/**", send_twice)
    friend.press("Accept as a guest")
    friend.expect_turn()
    nick = friend.page.locator(".account .nick").inner_text()
    [game_id] = server.backstage(backstage.games_of, nick)
    assert [answer.headers["location"] for answer in lost] == [f"/games/{game_id}/"]


def test_a_double_click_sends_a_form_once_and_going_back_to_it_is_no_repeat(scene):
    line = scene()
    player, posts = line.blue, []
    player.page.goto("/invitations/new/")
    player.fill(audience="link")
    player.page.on("request", lambda sent: sent.method == "POST" and posts.append(sent.url))
    invite = player.aim_at("Invite")
    line.proxy.pause()
    player.press_at(invite, at=player.press_at(invite) + 0.15, count=2)
    line.proxy.resume()
    first = player.page.locator("#link").input_value()
    assert len(posts) == 1

    player.page.go_back()
    player.fill(audience="link")
    player.press("Invite")
    expect(player.page.locator("#link")).not_to_have_value(first)
