from collections import Counter

from kropki import Options
from kropki.clock import TimeControl
from tests.support import backstage, users
from tests.support.clients import Person, play
from tests.support.tournaments import begin_game, finish_game, made_by, next_game


def test_people_games_and_history_outlive_the_server(own_server):
    member, guest = Person.member(own_server), Person.guest(own_server)
    finished, running = member.start_game(guest), member.start_game(guest, variant="old-standard")
    guest.sit_at(finished).do("resign")
    play(member.sit_at(running), guest.sit_at(running), ["cb", "cc", "bc", "gg", "dc", "gh"])

    own_server.kill()
    own_server.start()

    assert f"/games/{finished}/" in guest.http.get("/games/").text
    assert "Blue wins" in guest.http.get(f"/games/{finished}/").text
    blue = member.sit_at(running)
    blue.move("cd")
    assert blue.events[-1]["score"] == {"blue": 1, "red": 0}


def test_nobody_loses_on_time_while_the_server_is_down_for_a_minute(own_server):
    blue, red = Person.guest(own_server), Person.guest(own_server)
    terms = Options(), TimeControl(20_000)
    game_id = own_server.backstage(backstage.start, blue.nick, red.nick, *terms)
    play(blue.sit_at(game_id), red.sit_at(game_id), ["aa", "bb", "cc"])
    own_server.kill()
    own_server.backstage(backstage.pretend_down_for, 60_000)
    own_server.start()
    socket = red.sit_at(game_id)
    socket.move("dd")
    assert [event.get("dot") for event in socket.events] == ["aa", "bb", "cc", None, "dd"]
    assert socket.events[3]["time_given"] >= 80_000
    assert socket.events[4]["clock"]["red"] > 18_000


def test_an_arena_goes_on_and_its_standings_are_those_of_the_stored_games(own_server):
    people = winner, loser = [users.new_member(own_server) for _ in range(2)]
    url = made_by(winner, people, format="arena")
    sockets = [each.connect(f"/ws{url}") for each in people]
    winner.post(f"{url}start/")
    finish_game(next_game(sockets[0]), winner, loser)
    interrupted = next_game(sockets[0])
    begin_game(interrupted, *people)

    own_server.kill()
    own_server.start()

    sockets = [each.connect(f"/ws{url}") for each in people]
    winner.sit_at(interrupted).do("resign")
    finish_game(next_game(sockets[0]), winner, loser)
    games = winner.http.get("/api/games", params={"event": url.split("/")[2]}).json()["games"]
    wins = Counter(game["players"][game["winner"]] for game in games)
    standings = winner.http.get(f"/api{url[:-1]}").json()["standings"]
    assert {row["nick"]: row["points"] for row in standings} == wins
    assert wins == {winner.nick: 2, loser.nick: 1}
