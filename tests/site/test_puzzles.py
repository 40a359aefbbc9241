import io
import json
from datetime import UTC, date, datetime, timedelta
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from kropki import Colour
from kropki.colours import ByColour
from kropki.notation import write_point
from kropki.puzzles.judging import hint
from kropki.puzzles.puzzle import Theme
from kropki.sgf.record import read
from puzzles.models import FirstTry, Puzzle, Solver
from puzzles.solvers import VISITOR_RETENTION, delete_idle_visitors
from tests.puzzles.examples import LADDER
from tests.puzzles.reference import write_turn
from tests.puzzles.shipped import shipped_puzzles
from tests.support.clients import PASSWORD
from tests.support.puzzles import TWO_MOVES, TWO_WAYS, add_to_site


def ask(client, problem, *moves, is_clean=True, **fields):
    body = {"moves": moves, "is_clean": is_clean, **fields}
    return client.post(f"{add_to_site(problem)}answer/", body, "application/json")


def shown(client, query=""):
    return client.get(f"/puzzles/?{query}").context.get("puzzle")


def solve(client, problem):
    moves = []
    while True:
        moves.append(write_turn(hint(problem, moves)))
        if (answer := ask(client, problem, *moves).json())["status"] != "right":
            assert answer["status"] == "solved"
            return answer


def stored(problem):
    return Puzzle.objects.get(pk=problem.id)


def test_a_new_site_has_every_shipped_puzzle():
    assert [each.problem for each in Puzzle.objects.order_by("pk")] == sorted(
        shipped_puzzles(), key=lambda problem: problem.id
    )


@pytest.mark.parametrize("first", ["ab", "ba"])
def test_a_second_winning_move_is_accepted_and_only_the_first_try_is_rated(
    client_of, member, first
):
    client = client_of(member)
    answer = ask(client, TWO_WAYS, first).json()
    rating, of_puzzle = Solver.objects.get().value, stored(TWO_WAYS).value
    assert (answer["status"], answer["rating_change"]) == ("solved", round(rating) - 1500)
    assert rating > 1500
    assert of_puzzle < TWO_WAYS.difficulty
    for move, status in (("ab", "solved"), ("ee", "wrong"), ("ba", "solved")):
        assert ask(client, TWO_WAYS, move).json()["status"] == status
    solver = Solver.objects.get()
    assert (solver.value, solver.games, solver.streak) == (rating, 1, 1)
    assert stored(TWO_WAYS).value == of_puzzle


def test_a_right_move_gets_the_defence_and_a_wrong_one_its_refutation(client):
    right = ask(client, TWO_MOVES, "dc").json()
    assert (right["status"], [step["dot"] for step in right["steps"]]) == ("right", ["cd"])
    assert not Solver.objects.exists()
    wrong = ask(client, TWO_MOVES, "gg").json()
    assert (wrong["status"], wrong["steps"][0]["dot"]) == ("wrong", "dc")
    assert wrong["rating_change"] < 0


@pytest.mark.parametrize("kind", ["hint", "solution"])
def test_help_goes_on_from_the_moves_made_and_counts_as_a_miss(client, kind):
    answer = ask(client, TWO_MOVES, "dc", asks_for=kind).json()
    assert [(step["dot"], step["score"]["blue"]) for step in answer["steps"]] == [("dd", 2)]
    # A reload has made the page forget the hint.
    assert ask(client, TWO_MOVES, "dc", "dd").json()["rating_change"] < 0
    assert not FirstTry.objects.get().is_right


def test_a_missed_puzzle_waits_until_it_is_solved_with_no_mistake(client):
    assert shown(client, "practice=missed") is None
    ask(client, TWO_WAYS, "ee")
    ask(client, TWO_MOVES, "gg")
    assert shown(client, "practice=missed").problem == TWO_WAYS
    assert ask(client, TWO_WAYS, "ab", is_clean=False).json()["standing"]["missed"] == 2
    assert shown(client, "practice=missed").problem == TWO_MOVES
    assert solve(client, TWO_MOVES)["standing"]["missed"] == 1
    assert shown(client, "practice=missed").problem == TWO_WAYS


def test_skipping_goes_round_the_missed_puzzles(client):
    missed = [TWO_WAYS, TWO_MOVES, LADDER]
    for problem in missed:
        ask(client, problem, asks_for="hint")
    following = [shown(client, f"practice=missed&after={each.id}").problem for each in missed]
    assert following == [TWO_MOVES, LADDER, TWO_WAYS]


def test_a_miss_ends_the_streak_and_the_best_one_stays(client):
    for problem in shipped_puzzles()[:2]:
        solve(client, problem)
    standing = ask(client, TWO_WAYS, "ee").json()["standing"]
    assert (standing["streak"], standing["best_streak"]) == (0, 2)


def test_days_in_a_row_go_by_the_readers_zone(client_of, member, monkeypatch):
    member.time_zone = "Europe/Warsaw"
    member.save()
    client = client_of(member)

    def days_after_solving(day, hour):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, day, hour, 30, tzinfo=UTC))
        return ask(client, TWO_WAYS, "ab").json()["standing"]["days"]

    moments = [(1, 12), (1, 22), (1, 23), (3, 12), (5, 12)]
    assert [days_after_solving(*moment) for moment in moments] == [1, 1, 2, 3, 1]


def test_visitors_and_guests_do_not_move_a_puzzles_rating(client, client_of, guest):
    for each in (client, client_of(guest)):
        assert ask(each, TWO_WAYS, "ab").json()["rating_change"] > 0
    assert stored(TWO_WAYS).value == TWO_WAYS.difficulty


def test_a_visitors_progress_comes_along_into_a_new_account_and_its_archive(client):
    ask(client, TWO_WAYS, "ab")
    client.post("/accounts/signup/", {"nick": "Ola", "password1": PASSWORD, "password2": PASSWORD})
    assert Solver.objects.get().user.nick == "Ola"
    assert client.get("/puzzles/").context["standing"]["streak"] == 1
    archive = ZipFile(io.BytesIO(client.get("/accounts/data.zip").getvalue()))
    assert json.loads(archive.read("account.json"))["puzzle_tries"][0]["puzzle"] == TWO_WAYS.id


def test_logging_in_keeps_the_accounts_own_progress(client, client_of, member):
    ask(client_of(member), TWO_WAYS, "ab")
    ask(client, TWO_WAYS, "ee")
    client.post("/accounts/login/", {"username": member.nick, "password": PASSWORD})
    assert client.get("/puzzles/").context["standing"]["streak"] == 1


def test_only_a_visitors_progress_expires(client, client_of, member):
    for each in (client, client_of(member), Client()):
        ask(each, TWO_WAYS, "ab")
    idle = Solver.objects.exclude(pk=Solver.objects.latest("pk").pk)
    idle.update(played_at=timezone.now() - VISITOR_RETENTION)
    delete_idle_visitors()
    assert [each.user for each in Solver.objects.order_by("pk")] == [member, None]
    assert ask(client, TWO_WAYS, "ab").json()["standing"]["streak"] == 1


def test_the_stream_follows_the_solvers_rating_and_a_reload_keeps_the_puzzle(client_of, member):
    client = client_of(member)
    assert shown(client) == shown(client)
    assert shown(client).value < 1250
    Solver.objects.create(user=member, value=1900, deviation=60)
    assert shown(client).value > 1500


def test_the_stream_deals_no_puzzle_twice_while_there_are_others(client):
    kept = Puzzle.objects.filter(theme=Theme.SAVE).values_list("pk", flat=True)[:3]
    Puzzle.objects.filter(theme=Theme.SAVE).exclude(pk__in=list(kept)).delete()
    dealt = []
    for _ in range(4):
        dealt.append(shown(client, "practice=save"))
        ask(client, dealt[-1].problem, asks_for="solution")
    assert (len(set(dealt)), dealt[-1]) == (3, dealt[0])
    assert {each.theme for each in dealt} == {Theme.SAVE}


def test_skipping_gives_another_theme(client):
    first = shown(client)
    assert shown(client, f"after={first.pk}").theme != first.theme


def test_the_daily_puzzle_is_one_for_all_and_mining_does_not_change_it(client):
    daily = client.get("/api/puzzles/daily").json()
    add_to_site(TWO_MOVES)
    page = client.get("/puzzles/daily/").context
    assert (page["puzzle"].pk, page["puzzle"].goal) == (daily["id"], daily["goal"])
    [record] = read(daily["sgf"].encode())
    assert record.final.board == page["puzzle"].problem.position.board
    week = {Puzzle.objects.daily(date(2027, 1, 1) + timedelta(days)) for days in range(7)}
    assert len(week) == 7


def test_the_front_page_knows_whether_todays_puzzle_is_solved(client):
    daily = Puzzle.objects.daily()
    assert daily.goal in client.get("/").text
    solve(client, daily.problem)
    assert "There will be a new one tomorrow" in client.get("/").text


@pytest.mark.parametrize(
    "moves", [[], ["bb"], ["zz"], ["a"], ["stop"], ["ab", "ba"], ["\0"], ["ab"] * 8]
)
def test_moves_that_cannot_be_played_are_refused_and_rate_nothing(client, moves):
    response = ask(client, TWO_WAYS, *moves)
    assert (response.status_code, bool(response.json()["message"])) == (400, True)
    assert not FirstTry.objects.exists()


def test_odd_addresses(client):
    assert client.get("/puzzles/?practice=x").status_code == 404
    assert client.get("/puzzles/0123456789/").status_code == 404
    assert client.get("/puzzles/?after=%00").status_code == 200


@pytest.mark.parametrize("is_private", [False, True])
def test_mining_the_site_reads_public_games_only_and_adds_nothing_twice(match, is_private):
    Puzzle.objects.all().delete()
    board, [last] = LADDER.position.board, LADDER.goal.target
    red, blue = (tuple(board.grid.points(dots & ~board.grid.bit(last))) for dots in board.dots)
    size = {"width": board.grid.width, "height": board.grid.height}
    game = match(dots=ByColour(blue, red), is_private=is_private, **size)
    game.play(write_point(last)).won_by(Colour.RED)
    for expects_new in (not is_private, False):
        before, output = Puzzle.objects.count(), io.StringIO()
        call_command("mine_puzzles", "--source", "site", stdout=output, stderr=io.StringIO())
        assert Puzzle.objects.count() - before == len(output.getvalue().splitlines())
        assert bool(output.getvalue()) == expects_new
