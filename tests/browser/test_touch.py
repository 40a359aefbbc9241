from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support import backstage


def gesture(player, *strokes):
    """Each stroke is one finger's start and end on the screen."""
    session = player.page.context.new_cdp_session(player.page)
    for step in range(9):
        fingers = [
            {"id": number, "x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8}
            for number, (x, y, to_x, to_y) in enumerate(strokes)
        ]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def view_of(player):
    return [float(each) for each in player.page.get_attribute("#board", "viewBox").split()]


def tap_button(player, name):
    player.page.get_by_role("button", name=name, exact=True).tap()


def tap_move(player, *points):
    player.expect_turn()
    player.page.evaluate("scrollTo(0, 0)")
    player.tap(*points)
    tap_button(player, "Confirm")
    expect(player.page.locator("#status h2")).not_to_have_text("Your turn")


def test_gestures_place_nothing_and_only_the_previewed_point_is_sent(server, visit, table):
    blue, red = table(visit(**PHONE).as_member(), size="39x32", variant="no-territory")
    x, y = blue.place_of("tp")
    whole = view_of(blue)
    gesture(blue, (x - 20, y, x - 70, y), (x + 20, y, x + 70, y))
    zoomed = view_of(blue)
    assert zoomed[2] < whole[2] / 2.5
    gesture(blue, (x, y, x - 60, y - 40))
    assert view_of(blue)[0] > zoomed[0] + 1
    expect(blue.on_board(".dot")).to_have_count(0)

    blue.tap("vq", "uq", "uq")
    gesture(blue, (x, y, x + 30, y))
    expect(blue.on_board(".previewed", "uq")).to_be_attached()
    confirm = blue.page.get_by_role("button", name="Confirm")
    expect(confirm).to_be_in_viewport(ratio=1)
    box = confirm.bounding_box()
    assert server.backstage(backstage.stored, blue.page.url.split("/")[-2])[0]["seq"] == 0
    confirm.tap()
    expect(red.on_board(".dot")).to_have_count(1)
    expect(red.dot("uq")).to_be_attached()
    for name in ("STOP", "Resign"):
        other = blue.page.get_by_role("button", name=name).bounding_box()
        assert other["y"] > box["y"] + box["height"] + 44


def test_a_whole_game_by_touch(visit, table):
    blue, red = table(visit(**PHONE).as_member(), visit(**PHONE).as_guest())
    for number, point in enumerate(["cb", "cc", "bc", "gg", "dc", "gh"]):
        tap_move((blue, red)[number % 2], point)
    tap_move(blue, "cd", "cc")
    red.expect_score(1, 0)
    tap_move(red, "ff")
    tap_move(blue, "fg")
    tap_move(red, "fh")
    tap_move(blue, "aa")
    tap_move(red, "ff", "gg", "fh", "eg", "ff")
    blue.expect_score(1, 1)
    tap_button(blue, "Propose a count")
    tap_button(blue, "Send the offer")
    tap_button(red, "Accept")
    for player in (blue, red):
        player.expect_end("Draw", "Counted by agreement")


def test_the_site_can_be_added_to_a_home_screen(visit):
    page = visit(**PHONE).page
    page.goto("/")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")
    icons = manifest["manifest"]["icons"]
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in icons}
    assert all(page.request.get(icon["url"]).ok for icon in icons)


def test_on_a_phone_what_matters_is_brought_into_view(visit):
    phone = visit(**PHONE).as_member()
    phone.page.goto("/invitations/new/")
    phone.fill(audience="player", opponent="nobody")
    phone.press("Invite")
    expect(phone.page.locator(".errorlist")).to_be_in_viewport()

    phone.page.goto("/learn/#count")
    phone.press("Show me")
    expect(phone.page.locator("#next")).to_be_in_viewport()


def test_news_of_other_games_never_covers_the_table(visit, table):
    phone = visit(**PHONE).as_member()
    for _ in range(3):
        table(blue=phone)
    notice = phone.page.locator("#notices a:visible")
    expect(notice).to_have_count(1)
    for scrolled in (0, 200):
        phone.page.evaluate(f"scrollTo(0, {scrolled})")
        news, seats = notice.bounding_box(), phone.page.locator(".seats").bounding_box()
        assert news["y"] + news["height"] <= seats["y"]
