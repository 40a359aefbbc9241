from playwright.sync_api import expect

from tests.browser.player import PHONE


def tap_button(player, name):
    expect(player.page.locator("#connection")).to_be_hidden()
    player.button(name).tap()


def test_a_pointed_dot_a_drawn_ring_and_the_count_by_touch(scene):
    table = scene(**PHONE)
    blue = table.open("cb cc bc gd dc ii gc hi fd gi hd fi")
    blue.tap("cd", "cc")
    tap_button(blue, "Confirm")
    table.red.wait_for(13)
    table.red.move("ei")
    expect(blue.dot("ei")).to_be_attached()
    blue.tap("gc", "hd", "ge", "fd", "gc")
    tap_button(blue, "Confirm")
    blue.expect_score(2, 0)

    tap_button(blue, "Propose a count")
    tap_button(blue, "Send the offer")
    table.red.wait_for(16)
    table.red.do("accept", offer=16)
    blue.expect_end("Blue wins by 2 dots", "Counted by agreement")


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
