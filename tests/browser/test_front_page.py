from playwright.sync_api import expect

from tests.support import users
from tests.support.clients import play
from tests.support.server import Server

_ROOM_TAKEN = """() => Object.fromEntries([...document.querySelectorAll("[data-section]")].map(
  (each) => [each.dataset.section, each.getBoundingClientRect().height]))"""


def test_an_empty_site_comes_alive_and_then_replays_its_game(visit, tmp_path):
    with Server(tmp_path) as server:
        page = visit(server.url, is_fresh=True).in_lobby().page
        lead = page.locator("[data-section=lead]")
        blue_dots = lead.locator(".dots.blue")

        def sections_with_room():
            return {name for name, height in page.evaluate(_ROOM_TAKEN).items() if height}

        assert sections_with_room() == {"settings", "company"}
        expect(page.locator("#chat")).to_be_hidden()

        people = users.new_guest(server), users.new_guest(server)
        game_id = people[0].start_game(people[1], size="9x9", clock="none")
        blue, red = (person.sit_at(game_id) for person in people)
        expect(lead).to_contain_text("Playing now")
        play(blue, red, ["ba", "bb", "ab", "hh", "cb", "hg", "bc.bacbbcabba"])
        expect(lead.locator(".score")).to_have_text("1:0")
        ending = blue_dots.get_attribute("d")
        assert ending.count("M") == 4

        red.do("resign")
        blue.close(), red.close()
        expect(lead).to_contain_text("Blue wins")
        expect(blue_dots).to_have_attribute("d", "M1,0h0")
        pause = page.get_by_role("button", name="Pause the replay")
        pause.click()
        expect(pause).to_have_attribute("aria-pressed", "true")
        expect(page.get_by_text("Who is here")).to_be_hidden()
        assert sections_with_room() == {"settings", "company", "results"}

        page.get_by_role("button", name="Leave a slow invitation").dblclick()
        expect(page.locator("main .terms")).to_contain_text("3 days a move")
        page.goto("/")
        expect(page.locator("[data-section=slow_invitations] li")).to_have_count(1)

        people[0].post("/computer/", level=1, colour="blue")
        page.set_viewport_size({"width": 320, "height": 640})
        computer = lead.locator(".side", has_text="Computer, level 1")
        assert computer.evaluate("name => name.scrollWidth <= name.clientWidth")
