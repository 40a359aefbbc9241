"""A class on a real server, made and entered through the documented forms."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.support.clients import Person


def add_pupils(teacher, club_path, count, **fields):
    """Returns each card's nick and password."""
    names = "\n".join(f"Pupil {number}" for number in range(1, count + 1))
    page = teacher.post(f"{club_path}pupils/", names=names, **fields).raise_for_status()
    codes = re.findall("<code>(.*?)</code>", page.text)
    return list(zip(codes[::2], codes[1::2], strict=True))


def all_at_once(act, items):
    """Calls `act` on each item in a thread of its own, and returns the results."""
    start = Barrier(len(items))

    def run(item):
        start.wait()
        return act(item)

    with ThreadPoolExecutor(len(items)) as threads:
        return list(threads.map(run, items))


def log_in_together(server, cards):
    """Returns the pupils. Every fifth mistypes their password first, and none may be refused."""

    def log_in(numbered_card):
        number, (nick, password) = numbered_card
        pupil = Person(server)
        pupil.nick = nick
        pupil.http.get("/card/").raise_for_status()
        if number % 5 == 0:
            assert pupil.post("/card/", username=nick, password=password[:-1]).status_code == 200
        assert pupil.post("/card/", username=nick, password=password).status_code == 302
        return pupil

    return all_at_once(log_in, list(enumerate(cards)))
