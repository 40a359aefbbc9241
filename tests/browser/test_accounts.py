from playwright.sync_api import expect

from tests.support import backstage, users
from tests.support.clients import PASSWORD, fresh_nick

_IS_A_BUTTON = """([x, y]) =>
  Boolean(document.elementFromPoint(x, y).closest("button, [type=submit]"))"""


def test_signing_up_confirming_and_resetting_by_mail(visit, smtp):
    member, nick = visit(), fresh_nick("Jadwiga")
    address = f"{nick.lower()}@example.org"
    member.page.goto("/accounts/signup/")
    member.fill(nick=nick, password1=PASSWORD, password2=PASSWORD, email=address)
    member.submit()
    member.expect_text(".flash:visible", f"We have sent a link to {address}")
    member.page.goto(smtp.link_for(address))
    member.expect_text(".flash:visible", "Your address is confirmed.")

    elsewhere = visit()
    elsewhere.page.goto("/accounts/login/")
    elsewhere.follow("Forgotten password?")
    elsewhere.fill(email=address)
    elsewhere.press("Send me a link")
    elsewhere.page.goto(smtp.link_for(address))
    elsewhere.fill(password1="nowe dobre hasło", password2="nowe dobre hasło")
    elsewhere.press("Change the password")
    elsewhere.expect_text(".account", nick)
    member.page.reload()
    member.expect_text(".account", "Log in")


def test_the_admin_s_buttons_are_covered_for_a_moment_on_each_new_page(visit, server):
    """The second half of a double click would otherwise undo or confirm the first."""
    staff, target = visit().as_member(), users.new_guest(server).nick
    server.backstage(backstage.make_staff, staff.nick)
    staff.page.goto(f"/admin/accounts/user/?q={target}")
    # The cover is an animation, which here lasts until the test ends it.
    devtools = staff.page.context.new_cdp_session(staff.page)
    devtools.send("Animation.enable")
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})
    staff.follow(target)
    for name, next_one in (
        ("Mute", "Unmute"),
        ("Ban", "Yes, do it"),
        ("Yes, do it", "Lift the ban"),
    ):
        place = staff.aim_at(name)
        assert not staff.page.evaluate(_IS_A_BUTTON, place)
        staff.page.evaluate("document.getAnimations().forEach((each) => each.finish())")
        assert staff.page.evaluate(_IS_A_BUTTON, place)
        staff.press(name)
        expect(staff.button(next_one)).to_be_visible()
