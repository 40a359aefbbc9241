from playwright.sync_api import expect

from tests.support.api import Program
from tests.support.bridge import Bridge
from tests.support.clients import PASSWORD
from tests.support.waiting import eventually


def test_from_a_token_to_a_game_against_one_s_bot(server, visit, tmp_path):
    owner, rival = visit().as_member(), visit().as_guest()
    owner.page.on("dialog", lambda dialog: dialog.accept())
    owner.page.goto("/accounts/bot/")
    owner.fill(password=PASSWORD)
    owner.press("Turn this account into a bot")
    owner.expect_text("main", "This account is a bot.")
    owner.fill(name="Kropla", password=PASSWORD)
    owner.press("Make the token")
    bot, marked = Program(server, owner.page.input_value("#secret")), f"[BOT] {owner.nick}"

    with Bridge(tmp_path, bot, "--sides", "5", "9") as bridge:
        eventually(lambda: bot.read("/bots")["bots"], 60)
        rival.page.goto("/bots/")
        rival.page.locator("#bots li", has_text=marked).get_by_role("link", name="Invite").click()
        rival.fill(colour="red")
        rival.press("Invite")
        rival.expect_turn()
        bot.command(rival.page.url.split("/")[-2], "chat", text="Powodzenia")
        rival.expect_text("#chat", f"{marked} Powodzenia")
        expect(rival.page.locator("#seat-blue .side")).to_have_text(marked)

        owner.page.goto("/accounts/tokens/")
        owner.expect_text("#tokens", "Last used")
        owner.press("Revoke")
        assert bridge.process.wait(30) == 1
        assert "revoked" in bridge.said
