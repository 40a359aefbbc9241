from playwright.sync_api import expect

from tests.browser.scene import OPENING


def test_a_spectator_tries_a_variation_and_chats_unseen_until_the_end(scene, visit):
    table, watcher = scene(), visit().as_guest()
    blue = table.open(OPENING)
    row = watcher.in_lobby().page.locator(".players li")
    row = row.filter(has=watcher.page.get_by_text(blue.nick, exact=True))
    watcher.page.goto(row.get_by_role("link", name="playing").get_attribute("href"))
    blue.expect_text("#watching", watcher.nick)
    expect(watcher.button("Resign")).to_have_count(0)

    watcher.click("cc", "cd")
    watcher.expect_score(1, 0)
    blue.move("aa")
    watcher.expect_text("#prompt", "Moves in the game since: 1")
    watcher.press("Return to the game")
    watcher.expect_score(0, 0)
    expect(watcher.dot("aa")).to_be_attached()

    watcher.send_chat("psst")
    watcher.expect_text("#chat .lines", "psst")
    blue.send_chat("<b>hi</b>")
    blue.expect_text("#chat .lines", "<b>hi</b>")
    expect(blue.page.locator("#chat")).not_to_contain_text("psst")
    table.red.do("resign")
    watcher.expect_end("Blue wins", "Resignation")
    blue.expect_text("#chat", "psst")
    blue.follow("Study this game")
    expect(blue.page.locator(".study #chat")).to_contain_text("psst")

    watcher.in_lobby().send_chat("Kto zagra?")
    watcher.expect_text("#chat .lines", f"{watcher.nick} Kto zagra?")
