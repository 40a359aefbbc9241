from collections import Counter

from kropki import Options, Variant
from kropki.clock import TimeControl
from runtime import timestamps
from tests.support import backstage, users
from tests.support.clients import Person, play
from tests.support.tournaments import begin_game, finish_game, made_by, next_game


def test_people_games_and_history_outlive_the_server_and_nobody_loses_on_time(own_server):
    main_ms, down_ms = 300_000, 600_000
    member, guest = Person.member(own_server), Person.guest(own_server)
    finished = member.start_game(guest)
    guest.sit_at(finished).do("resign")
    terms = Options(variant=Variant.OLD_STANDARD), TimeControl(main_ms)
    running = own_server.backstage(backstage.start, member.nick, guest.nick, *terms)
    began = timestamps.now_ms()
    play(member.sit_at(running), guest.sit_at(running), ["cb", "cc", "bc", "gg", "dc", "gh"])

    own_server.kill()
    own_server.backstage(backstage.pretend_down_for, down_ms)
    own_server.start()

    assert f"/games/{finished}/" in guest.http.get("/games/").text
    assert "Blue wins" in guest.http.get(f"/games/{finished}/").text
    blue = member.sit_at(running)
    blue.move("cd")
    *_, downtime, move = blue.events
    assert (len(blue.events), move["score"]) == (8, {"blue": 1, "red": 0})
    assert downtime["time_given"] >= down_ms + 20_000
    assert move["clock"]["blue"] >= main_ms - (timestamps.now_ms() - began)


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
