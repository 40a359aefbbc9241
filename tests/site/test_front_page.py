import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import SiteSettings, User
from bots.models import OnlineBot
from games.lobby import invitations, showcase, small_boards
from games.lobby.drawing import draw
from games.lobby.readers import Reader, Readers
from games.models import FeaturedGame, Game, Seat
from kropki import Options, Variant
from kropki.clock import TimeControl
from kropki.diagram import Diagram
from kropki.notation import read_points, write_point
from runtime import timestamps
from tests.support import backstage
from tests.support.diagrams import BLUE, RED
from tests.support.matches import START, Match
from tournaments.models import Tournament

CAPTURE = "ba bb ab hh cb hg bc"
TWENTY_MOVES = " ".join(x + y for y in "aceg" for x in "abcde")


def pair_rated(rating):
    users = [User.objects.create(nick=f"p{User.objects.count()}") for _ in range(2)]
    for user in users:
        user.ratings.create(variant="territory", value=rating)
    return Match(*users, is_rated=True)


def lead_id(now=START):
    lead = showcase.choose(now).lead
    return lead and lead.pk


def view_of(reader, *online, page="/"):
    nicks = {user.pk: user.nick for user in online}
    reader = Reader(reader and reader.pk, "en", page)
    return Readers({reader}).views(draw(nicks, ["en"]))[reader]


def headings(page):
    return re.findall(r"<h2[^>]*>(.*?)</h2>", page.text)


def test_an_empty_site_shows_only_todays_puzzle_and_ways_to_start(client):
    assert headings(client.get("/")) == ["Play now", "Play the computer", "Chat", "Today's puzzle"]
    assert client.get("/").text.count("small-board") == 1


def test_a_busy_site_shows_its_sections_in_order(
    client_of, member, other, guest, match, tournament
):
    match().play("aa bb").won_by(BLUE)
    match(), pair_rated(1800)
    tournament(0)
    for control in (None, TimeControl.correspondence(3)):
        invitations.invite(other, Options(), control)
    bot = User.objects.create(nick="Kropla", is_bot=True)
    OnlineBot.objects.create(user=bot, seen_at=timezone.now())
    assert headings(client_of(member).get("/")) == [
        *("Your games and invitations", "Friends online", "Play now", "Play the computer"),
        *("Open invitations", "Players online", "Chat", "Bots online", "Playing now"),
        *("Today's puzzle", "Games in progress", "Tournaments", "Correspondence", "Recent results"),
    ]


def test_the_best_game_in_play_leads(member):
    against_computer = Match(member, None, level=8).play("aa bb")
    assert lead_id() == against_computer.id
    weak, strong = pair_rated(1400).play("aa bb"), pair_rated(1900)
    assert lead_id() == weak.id
    strong.play("aa bb")
    assert lead_id() == strong.id
    showcase.feature(weak.game)
    assert lead_id() == weak.id


def test_a_game_that_its_players_have_left_is_not_in_play(match):
    left = match().play("aa bb")
    Seat.objects.update(away_since=START)
    assert lead_id(START + 60_000) == left.id
    assert showcase.choose(START + 180_000) == ([], [], None, None)


def test_with_nothing_in_play_the_featured_game_leads_or_else_a_recent_long_one(match):
    short = match(now=START).play("aa bb").won_by(RED)
    assert lead_id() == short.id
    long = match(now=START + 1).play(TWENTY_MOVES).won_by(RED)
    newest = match(now=START + 2).play("aa bb").won_by(RED)
    match(now=START + 3).play("aa").send(RED, "abort")
    assert lead_id() == long.id
    assert [game.pk for game in showcase.choose(START).results] == [newest.id, long.id, short.id]
    showcase.feature(short.game)
    assert lead_id() == short.id
    assert match().id == lead_id()


def test_private_things_appear_nowhere(client, client_of, member, guest, staff, match, tournament):
    running = match(is_private=True).play("aa bb")
    finished = match(is_private=True).play("aa bb").won_by(RED)
    imported = client_of(member).post("/games/import/", {"text": "(;GM[40]SZ[9];B[aa];W[bb])"}).url
    hidden, removed = tournament(0, private="on").stored, tournament(0).stored
    Tournament.objects.filter(pk=removed.pk).update(is_taken_down=True)
    secrets = running.id, finished.id, imported.split("/")[2], hidden.pk, removed.pk
    for game_id in secrets[:3]:
        assert client_of(staff).post(f"/games/{game_id}/feature/").status_code == 409
    shown = [client.get(path).text for path in ("/", "/watch/", "/sitemap.xml")]
    shown.append(str(view_of(None, member, guest)))
    assert [secret for secret in secrets if secret in "".join(shown)] == []


def test_staff_feature_one_game_at_a_time(client, client_of, staff, member, match):
    first, second = (match().play("aa bb").won_by(RED) for _ in range(2))
    assert "Feature on the front page" not in client_of(member).get(first.url).text
    for game in (second, first, first):
        client_of(staff).post(f"{game.url}feature/")
    client_of(staff).post(f"{second.url}feature/", {"remove": ""})
    assert FeaturedGame.objects.get().game_id == first.id
    assert "Featured game" in client.get("/").text
    assert "Stop featuring" in client_of(staff).get(first.url).text
    client_of(staff).post(f"{first.url}feature/", {"remove": ""})
    assert "Featured game" not in client.get("/").text


@pytest.mark.parametrize("turns", [80, 3])
def test_a_replay_s_frames_add_up_to_the_final_position(match, monkeypatch, turns):
    monkeypatch.setattr(small_boards, "MAX_TURNS_REPLAYED", turns)
    game = match(Variant.NO_TERRITORY).play(CAPTURE).won_by(BLUE).game
    frames, shown = small_boards.replay_of(game).frames.split(" "), set()
    for frame in frames:
        shown ^= set(filter(None, frame.split(",")))
    end = Diagram.from_text(9, 9, game.diagram)
    assert len(frames) == min(turns, 7) + 1
    assert shown == {
        f"b{end.rings.blue[0]}",
        *(f"b{write_point(dot)}" for dot in read_points(end.dots.blue)),
        *(f"r{write_point(dot)}" for dot in read_points(end.dots.red)),
    }


def test_a_move_changes_one_board_and_nothing_else():
    pair_rated(1900).play("aa bb")
    second = pair_rated(1400).play("aa bb")
    before = view_of(None)
    second.play("cd")
    after = view_of(None)
    assert [name for name in after if after[name] != before[name]] == [f"board:{second.id}"]
    assert "M2 3h0" in after[f"board:{second.id}"]


def test_the_lobby_has_seven_games_beside_the_puzzle_and_the_watch_page_more(client, match):
    for _ in range(9):
        match()
    assert [client.get(path).text.count('"thumbnail"') for path in ("/", "/watch/")] == [8, 9]


def test_who_is_here_shows_the_most_played_rating_and_public_games(member, other, guest):
    member.ratings.create(variant="territory", value=1710, deviation=60, games=40)
    member.ratings.create(variant="old-standard", value=1320, games=2)
    game = Match(member, None)
    Match(other, guest, is_private=True)
    rows = view_of(None, member, other, guest)["players"].split("<li")[1:]
    assert [("1710" in row, "1320" in row, "playing" in row) for row in rows] == [
        (False, False, False),
        (True, False, True),
        (False, False, False),
    ]
    assert game.url in rows[1]


def test_a_bot_is_not_offered_across_a_block_or_once_banned(member, other):
    bot = User.objects.create(nick="Kropla", is_bot=True)
    OnlineBot.objects.create(user=bot, seen_at=timezone.now())
    member.relationships.create(other=bot, kind="blocks")
    assert (view_of(member)["bots"], "[BOT] Kropla" in view_of(other)["bots"]) == ("", True)
    User.objects.filter(pk=bot.pk).update(is_banned=True)
    assert view_of(other)["bots"] == ""


def test_the_soonest_tournaments_are_shown_with_the_time_to_go(tournament):
    for hours in (50, 2, 30, 9):
        made = Tournament.objects.filter(pk=tournament(0, name=f"After{hours}").id)
        made.update(starts_at=timezone.now() + timedelta(hours=hours, minutes=5))
    shown = view_of(None)["tournaments"]
    assert re.findall(r"After(\d+)", shown) == ["2", "9", "30"]
    assert "2\xa0hours from now" in shown


def test_the_page_s_queries_do_not_grow_with_the_stored_games(client_of, member, match):
    match().play("aa bb")
    finished = match().play(TWENTY_MOVES).won_by(RED)
    client = client_of(member)

    def queries():
        client.get("/")
        with CaptureQueriesContext(connection) as captured:
            client.get("/")
        return [query["sql"] for query in captured]

    few = queries()
    backstage.copy_game(finished.id, 120)
    many = queries()
    assert (Game.objects.count(), len(many)) == (122, len(few))
    [newest] = [sql for sql in many if '"games_game"."ended_at" DESC' in sql]
    assert " LIMIT " in newest


def test_the_operator_s_words_are_shown_as_text(client, client_of, staff):
    words = {"name": "Klub <b>", "announcement": "Liga <i> o 18", "about": "Od 1999 <u>"}
    assert client_of(staff).post("/admin/accounts/sitesettings/", words).status_code == 302
    front, about = client.get("/").text, client.get("/about/").text
    assert "<title>Lobby · Klub &lt;b&gt;</title>" in front
    assert "Liga &lt;i&gt; o 18" in front
    assert "Od 1999 &lt;u&gt;" in about
    assert ">Klub &lt;b&gt;</span>" in client.get("/rules/").text
    SiteSettings.objects.update(announcement="")
    assert "sheet announcement" not in client.get("/").text


def test_robots_are_sent_to_a_sitemap_whose_pages_all_open(client, match, tournament):
    game = match(now=timestamps.now_ms()).play("aa bb").won_by(RED)
    cup = tournament(0)
    robots = client.get("/robots.txt")
    assert robots["Content-Type"].startswith("text/plain")
    assert "Sitemap: http://testserver/sitemap.xml" in robots.text
    paths = re.findall("<loc>http://testserver(.*?)</loc>", client.get("/sitemap.xml").text)
    assert {"/", "/about/", game.url, cup.url} <= set(paths)
    assert {client.get(path).status_code for path in paths} == {200}
