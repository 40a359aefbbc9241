from pathlib import Path

import pytest
from playwright.sync_api import expect

from kropki.notation import write_point
from kropki.pools import pool_holding
from kropki.rings import inside, minimal_ring
from tests.browser.player import play
from tests.support import backstage
from tests.support.records import FOLDER, expected_in, needs_records, record_at


def expect_in_history(player, result, reason, dots):
    game = player.page.url[player.page.url.index("/games/") :]
    player.page.goto("/games/")
    player.page.locator(f"main a[href='{game}']").first.click()
    player.expect_end(result, reason)
    expect(player.on_board(".dot")).to_have_count(dots)


def test_territory_to_the_count(table):
    blue, red = table(minutes="60")
    play(blue, red, "cb cc bc gg dc gh")

    blue.hover("cd")
    expect(blue.on_board(".soon-closable", "cc")).to_be_attached()
    blue.click("cc")
    expect(blue.on_board(".ring")).to_have_count(1)
    blue.move("cd")
    red.expect_score(1, 0)
    expect(red.on_board(".dot.dead")).to_have_count(1)
    expect(red.on_board(".last", "cd")).to_be_attached()
    play(red, blue, "ff aa fh ab eg")

    # Blue has a dot, but would be first to run out of neutral points and feed Red's pool.
    blue.press("Propose a count")
    blue.expect_text("#prompt", "Draw")
    expect(blue.on_board(".ring.red")).to_have_count(1)
    blue.press("Send the offer")
    red.expect_text("#prompt", "Draw")
    expect(red.on_board(".ring.red")).to_have_count(1)
    red.press("Accept")
    for player in (blue, red):
        player.expect_end("Draw", "Counted by agreement")
    expect_in_history(red, "Draw", "Counted by agreement", dots=12)


def test_no_territory_through_stop(scene):
    table = scene()
    moves = "cb cc bc gg dc gh cd gi ca ii bb hi db ih bd hh ad ig ee"
    blue = table.open(moves, variant="no-territory")
    blue.press("STOP")
    blue.expect_text("#prompt", "It costs you 1 dot.")
    expect(blue.on_board(".ring.red")).to_have_count(1)
    table.red.wait_for(19)
    table.red.move("if")
    blue.expect_turn()
    blue.press("Yes, STOP")
    blue.expect_score(1, 1)
    expect(blue.button("STOP")).to_be_hidden()

    table.red.wait_for(21)
    table.red.move("ha")
    table.red.do("stop")
    blue.expect_end("Draw", "Both pressed STOP")


def test_old_standard_to_an_agreed_end(scene):
    table = scene()
    moves = "cb cc bc gg dc gh cd ff aa fh ab eg fg db eb hh"
    blue = table.open(moves, variant="old-standard", control=None)
    blue.expect_score(1, 1)
    blue.move("da")
    table.red.wait_for(17)
    table.red.move("ii")
    blue.expect_turn()
    blue.press("Propose to end")
    blue.expect_text("#prompt", "Blue wins by 1 dot")
    blue.press("Send the offer")
    table.red.wait_for(19)
    table.red.do("accept", offer=19)
    blue.expect_end("Blue wins by 1 dot", "Ended by agreement")


@pytest.mark.slow
@needs_records
def test_a_real_game_is_clicked_through(server, visit):
    name = "zagram-175599.sgf"
    record, expected = record_at(Path(FOLDER) / name), expected_in(FOLDER)[name]
    players = {"blue": visit().as_member().in_lobby(), "red": visit().as_guest().in_lobby()}
    blue, red = players.values()
    game_id = server.backstage(backstage.start, blue.nick, red.nick, record.opening.options)
    for player in (blue, red):
        player.page.wait_for_url(f"/games/{game_id}/")

    position, ways = record.opening, []
    for move in record.moves:
        player = players[move.colour]
        player.expect_turn()
        for realm in move.realms:
            target = _dot_whose_minimal_ring_is(realm.ring, position, move)
            ways.append("point" if target and len(ways) % 2 else "draw")
            clicks = [target] if ways[-1] == "point" else _from_an_own_dot(realm.ring, move.dot)
            player.click(*map(write_point, clicks))
        player.move(write_point(move.dot))
        position = position.after(move)

    assert set(ways) == {"point", "draw"}
    red.expect_score(**expected["captured"])
    blue.press("Propose a count")
    blue.press("Send the offer")
    red.press("Accept")
    for player in (blue, red):
        player.expect_end(f"Blue wins by {expected['margin']} dots", "Counted by agreement")


def _dot_whose_minimal_ring_is(ring, position, move):
    board = position.board.with_dot(move.colour, move.dot)
    target = board.grid.first(inside(board.grid, ring) & board.live(move.colour.opponent))
    pool = pool_holding(board.grid, board.live(move.colour), board.grid.bit(target))
    return target if set(minimal_ring(board.grid, pool)) == set(ring) else None


def _from_an_own_dot(ring, new_dot):
    ring = ring[1:] + ring[:1] if ring[0] == new_dot else ring
    return [*ring, ring[0]]
