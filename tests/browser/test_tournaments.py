"""Whole tournaments, with the organiser at a desktop, a player on a phone, the rest scripted."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import try_moves
from tests.support import users
from tests.support.clients import Person
from tests.support.tournaments import accept_proposal, finish_game, made_by, next_game
from tests.support.waiting import eventually

NARROW = {"viewport": PHONE["viewport"]}


def make_event(organiser, **fields):
    organiser.page.goto("/tournaments/")
    organiser.follow("New tournament")
    organiser.fill(**fields)
    organiser.press("Create the tournament")
    expect(organiser.button("Start now")).to_be_visible()
    return f"/tournaments/{organiser.page.url.split('/')[-2]}/"


def join(player, url):
    player.page.goto(url)
    player.press("Join")
    player.expect_text("[data-section=own]", "You are in.")


def round_of(person, url, number, needed):
    """The round's pairings, once each has that field."""

    def pairings():
        told = person.http.get(f"/api{url[:-1]}").json()["pairings"]
        found = [each for each in told if each["round"] == number]
        return all(each[needed] for each in found) and found

    return eventually(pairings)


def win_at_the_table(player, opponent, game_id):
    """The player's page takes them there. Each side moves, and the opponent resigns."""
    player.page.wait_for_url(f"**/games/{game_id}/")
    socket = opponent.sit_at(game_id)
    if socket.table["you"] == "blue":
        socket.move("aa")
    player.move("ee")
    socket.wait_for(2 if socket.table["you"] == "blue" else 1)
    socket.move("bb")
    socket.do("resign")
    player.expect_text("#status", "You won!")
    socket.close()


def nicks_in(table):
    return table.locator("tbody th[scope=row] a")


def test_a_tournament_leads_its_player_from_table_to_table_and_ends_on_a_podium(server, visit):
    player, opponent = visit().as_member(), users.new_member(server)
    url = made_by(player.person, [], is_double="on", break_seconds=600)
    join(player, url)
    opponent.post(f"{url}join/")
    player.expect_text(".tournament-state", "Players: 2")
    player.press("Start now")
    [first] = round_of(opponent, url, 1, "game")
    win_at_the_table(player, opponent, first["game"])

    # Unsaved work, about which a browser would ask on leaving, and Playwright answer "Stay".
    player.page.on("dialog", lambda dialog: dialog.dismiss())
    player.page.reload()
    player.expect_board()
    try_moves(player, "gg")
    player.person.post(f"{url}start/")
    [second] = round_of(opponent, url, 2, "game")
    win_at_the_table(player, opponent, second["game"])
    expect(player.page.get_by_text("The tournament has finished.")).to_be_visible()
    player.follow("Back to the tournament")
    expect(nicks_in(player.page)).to_have_text([player.nick, opponent.nick])
    expect(player.page.locator(".podium a").first).to_have_text(player.nick)


def test_a_pupil_joins_an_arena_by_its_link_and_pauses_at_the_table(server, visit):
    teacher, pupil = visit().as_member(), visit(**PHONE)
    teacher.page.goto("/tournaments/new/")
    teacher.fill(name="Klasa 5b", format="arena", entry_code="5b", size="9x9")
    expect(teacher.page.locator("[name=rounds]")).to_be_hidden()
    teacher.page.get_by_label("Guests may join").check()
    teacher.press("Create the tournament")
    teacher.follow("Invite and manage")
    link = teacher.page.locator("#link").input_value()
    teacher.close_tab()
    url, opponent = urlsplit(link).path, teacher.person
    opponent.post(f"{url}join/", code="5b")
    opponent.post(f"{url}start/")
    present = opponent.connect(f"/ws{url}")

    pupil.page.goto(link)
    pupil.press("Join")
    first = next_game(present)
    pupil.page.wait_for_url(f"**/games/{first}/")
    pupil.press("Pause")
    expect(pupil.button("Play on")).to_be_visible()
    cookies = {each["name"]: each["value"] for each in pupil.page.context.cookies()}
    finish_game(first, Person(server, cookies), opponent)
    pupil.expect_text("#status", "You won!")
    pupil.press("Play on")
    pupil.page.wait_for_url(f"**/games/{next_game(present)}/")
    present.close()


def test_a_proposal_comes_while_another_is_typed_and_can_be_accepted(server, visit):
    player, opponent = visit().as_member(), users.new_member(server)
    url = made_by(opponent, [player.person, opponent], pace="appointment")
    player.page.goto(url)
    opponent.post(f"{url}start/")
    player.page.get_by_role("link", name="Arrange your game").click()
    typed = player.page.get_by_label("Propose a time")
    typed.fill("2030-01-02T18:00")
    opponent.post(urlsplit(player.page.url).path, now="")
    expect(player.button("Accept")).to_be_visible()
    expect(typed).to_have_value("2030-01-02T18:00")
    player.press("Accept")
    player.expect_text("[data-section=appointment]", "Agreed:")


@pytest.mark.slow
def test_a_championship_runs_itself_to_its_podium(server, visit):
    players = 12
    organiser, player = visit().as_member(), visit(**NARROW).as_member()
    url = make_event(organiser, name="Mistrzostwa", size="9x9", break_seconds="0")
    join(player, url)
    others = {each.nick: each for each in (users.new_member(server) for _ in range(players - 1))}
    for person in others.values():
        person.post(f"{url}join/")
    organiser.expect_text(".tournament-state", f"Players: {players}")
    organiser.press("Start now")

    strength = [player.nick, *others]
    for number in range(1, players):
        pairings = round_of(organiser.person, url, number, "game")
        organiser.expect_text(".tournament-state", f"Round {number}")
        expect(organiser.page.locator(".boards li")).to_have_count(players // 2)
        for pairing in pairings:
            winner, loser = sorted([pairing["blue"], pairing["red"]], key=strength.index)
            if winner == player.nick:
                win_at_the_table(player, others[loser], pairing["game"])
            else:
                finish_game(pairing["game"], others[winner], others[loser])

    expect(organiser.page.locator(".podium a")).to_have_text(strength[:3])
    expect(nicks_in(organiser.page)).to_have_text(strength)
    player.follow("Back to the tournament")
    player.expect_text(".standings tbody tr:first-child td >> nth=1", str(players - 1))
    player.page.goto(f"/players/{player.nick}/")
    player.expect_text(".trophies .place-1", "Mistrzostwa")


@pytest.mark.slow
def test_a_season_by_appointment_leads_to_the_next_with_one_press(server, visit):
    organiser, player = visit().as_member(), visit(**NARROW).as_member()
    terms = {"format": "league", "division_size": "3", "pace": "appointment", "size": "9x9"}
    url = make_event(organiser, name="Liga", **terms)
    others = {each.nick: each for each in (users.new_member(server) for _ in range(5))}
    for person in others.values():
        person.post(f"{url}join/")
    join(player, url)
    organiser.press("Start now")

    # Equal ratings are seeded as they joined, so the player begins in the second division.
    strength = [player.nick, *others]
    for number in range(1, 4):
        for pairing in round_of(organiser.person, url, number, "blue"):
            if not pairing["red"]:
                continue
            winner, loser = sorted([pairing["blue"], pairing["red"]], key=strength.index)
            pair = re.search(r"/tournaments/\w+/pairings/\d+/", others[loser].http.get(url).text)[0]
            others[loser].post(pair, now="")
            waiting = others[loser].connect(f"/ws{pair}")
            if winner == player.nick:
                player.page.goto(url)
                player.page.get_by_role("link", name="Arrange your game").click()
                player.send_chat("Teraz pasuje")
                assert waiting.next("chat")["lines"][0]["text"] == "Teraz pasuje"
                player.press("Accept")
                win_at_the_table(player, others[loser], next_game(waiting))
            else:
                accept_proposal(others[winner], pair)
                game_id = next_game(others[winner].connect(f"/ws{pair}"))
                finish_game(game_id, others[winner], others[loser])

    organiser.page.reload()
    organiser.press("Create the next season")
    organiser.expect_text("h1", "Liga #2")
    organiser.press("Start now")
    first, second = (organiser.page.locator(".standings").nth(number) for number in range(2))
    a, b, relegated, d, e = others
    expect(nicks_in(first)).to_have_text([a, b, player.nick])
    expect(nicks_in(second)).to_have_text([relegated, d, e])


def test_results_go_from_a_phone_to_the_projector(visit):
    organiser, hall = visit(**PHONE).as_member(), visit()
    url = make_event(organiser, name="Szkoła", format="swiss", pace="paper")
    hall.page.goto(f"{url}projector/")
    organiser.follow("Add players")
    organiser.fill(names="Ala\nBartek\nCelina\nDarek")
    organiser.press("Add players")
    organiser.press("Start now")
    organiser.press("Start")
    expect(hall.page.locator(".timer[data-ends-at]")).to_contain_text("29:")
    for name in ("Celina", "Ala", "Darek"):
        organiser.press(name)
    expect(organiser.button("Ala")).to_have_attribute("aria-pressed", "true")
    expect(organiser.page.locator("#refusal")).to_be_hidden()
    expect(hall.page.locator(".of-players .nick").first).to_have_text("Ala")
    organiser.press("Draw round 2")
    expect(hall.page.locator(".projected li").first).to_contain_text("Darek")
    hall.expect_text(".timer[data-left]", "30:00")
