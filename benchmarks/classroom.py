"""How soon a class of thirty behind one address is playing, with the default rate limits."""

import os
import re
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.common import report
from benchmarks.servers import run_on_each_database
from tests.support.server import Server
from tests.support.waiting import eventually

PUPILS, TARGET_SECONDS = 30, 120
_STEPS = ("the cards", "logging in", "pairing", "the first moves")


def lesson(database: str) -> bool:
    """From the pasted list until each side of every game has moved. Any refusal is an error."""
    from accounts.models import User
    from tests.support import school, users

    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), KROPKI_DATA_DIR=os.environ["KROPKI_DATA_DIR"]) as server,
    ):
        teacher = users.new_member(server)
        club = teacher.post("/clubs/new/", name="Sample class", kind="class").headers["location"]
        times = [time.perf_counter()]

        cards = school.add_pupils(teacher, club, PUPILS)
        times.append(time.perf_counter())

        pupils = school.log_in_together(server, cards)
        lobbies = school.all_at_once(lambda pupil: _open_page(pupil, club), pupils)
        # As the teacher does, who sees who is online.
        online = User.objects.pupils().filter(last_visit__is_online=True)
        eventually(lambda: online.count() == PUPILS)
        times.append(time.perf_counter())

        assert teacher.post(f"{club}pair/").is_redirect
        game_ids = school.all_at_once(_wait_for_game, lobbies)
        assert len(set(game_ids)) == PUPILS // 2
        times.append(time.perf_counter())

        tables = school.all_at_once(_play_a_move, list(zip(pupils, game_ids, strict=True)))
        times.append(time.perf_counter())
        for socket in lobbies + tables:
            socket.close()

    steps = zip(_STEPS, pairwise(times), strict=True)
    details = ", ".join(f"{step} {end - start:.1f} s" for step, (start, end) in steps)
    measure = f"{database}: seconds from a list until {PUPILS} pupils are playing"
    return report(measure, times[-1] - times[0], TARGET_SECONDS, details)


def _open_page(pupil: Any, path: str) -> Any:
    """Loads a page with the files that it names, and returns the lobby's socket."""
    _load(pupil, path)
    return pupil.connect(f"/ws/lobby/?page={path}")


def _load(pupil: Any, path: str) -> None:
    page = pupil.http.get(path).raise_for_status()
    for file in set(re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)):
        pupil.http.get(file).raise_for_status()


def _wait_for_game(lobby: Any) -> str:
    while not (table_path := lobby.next("lobby").get("paired")):
        pass
    return str(table_path).split("/")[2]


def _play_a_move(pupil_and_game: tuple[Any, str]) -> Any:
    pupil, game_id = pupil_and_game
    _load(pupil, f"/games/{game_id}/")
    table = pupil.sit_at(game_id)
    if table.table["you"] == "blue":
        table.move("aa")
    else:
        table.next("event", kind="move")
        table.move("bb")
    return table


if __name__ == "__main__":
    run_on_each_database(lesson)
