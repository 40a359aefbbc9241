from playwright.sync_api import expect

from tests.support import users
from tests.support.clients import play
from tests.support.waiting import eventually

_ROOM_TAKEN = """() => Object.fromEntries([...document.querySelectorAll("[data-section]")].map(
  (each) => [each.dataset.section, each.getBoundingClientRect().height]))"""
_SHOWS_THE_FIRST_DOT = """() =>
  document.querySelector("[data-section=lead] .dots.blue").getAttribute("d") === "M1,0h0\""""


def test_an_empty_site_comes_alive_and_then_replays_its_game(visit, own_server):
    reader = visit(own_server.url, is_fresh=True).in_lobby()
    page = reader.page
    lead = page.locator("[data-section=lead]")
    blue_dots = lead.locator(".dots.blue")

    def sections_with_room():
        return {name for name, height in page.evaluate(_ROOM_TAKEN).items() if height}

    assert sections_with_room() == {"settings", "company"}
    expect(page.locator("#chat")).to_be_hidden()

    people = users.new_guest(own_server), users.new_guest(own_server)
    game_id = people[0].start_game(people[1], size="9x9", clock="none")
    blue, red = (person.sit_at(game_id) for person in people)
    expect(lead).to_contain_text("Playing now")
    play(blue, red, ["ba", "bb", "ab", "hh", "cb", "hg", "bc.bacbbcabba"])
    expect(lead.locator(".score")).to_have_text("1:0")
    assert blue_dots.get_attribute("d").count("M") == 4

    red.do("resign")
    blue.close(), red.close()
    expect(lead).to_contain_text("Blue wins")
    page.wait_for_function(_SHOWS_THE_FIRST_DOT)
    reader.press("Pause the replay")
    expect(reader.button("Pause the replay")).to_have_attribute("aria-pressed", "true")
    eventually(lambda: sections_with_room() == {"settings", "company", "results"})

    people[0].post("/computer/", level=1, colour="blue")
    page.set_viewport_size({"width": 320, "height": 640})
    computer = lead.locator(".side", has_text="Computer, level 1")
    eventually(lambda: computer.evaluate("name => name.clientWidth >= (name.scrollWidth || 1)"))
