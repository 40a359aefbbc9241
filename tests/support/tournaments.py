"""Tournaments for tests: through the services at chosen times, or through a real server."""

import re
from datetime import timedelta
from unittest.mock import patch

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.template import Context, Template
from django.test import Client, RequestFactory
from django.utils import timezone

from accounts.models import User
from accounts.models.club import membership_changed
from games.models import Outage
from kropki import Colour
from runtime import timestamps
from tests.support.clients import play
from tests.support.matches import Match
from tournaments.formats.results import Meeting
from tournaments.forms import TournamentForm
from tournaments.models import Tournament, schedule_of
from tournaments.services import appointments, challenges, due, entries, organising, rounds


class Cup:
    """Its players are P1, P2 and so on. They are seeded in that order, unless ratings differ."""

    def __init__(self, organiser, players, **fields):
        form = TournamentForm({"name": "Puchar", "size": "9x9", **fields})
        assert form.is_valid(), form.errors
        self.organiser, self.now = organiser, timezone.now()
        self.id = organising.create(organiser, form.tournament()).pk
        self.url = f"/tournaments/{self.id}/"
        for number in range(1, players + 1):
            self.join(f"P{number}")

    @property
    def stored(self):
        return Tournament.objects.get(pk=self.id)

    def join(self, nick, code=""):
        return entries.join(self.id, player(nick), code)

    def entry(self, nick):
        return self.stored.entries.get(Q(user__nick=nick) | Q(name=nick))

    def withdraw(self, nick):
        entries.withdraw(self.id, player(nick), self.now)

    def start(self):
        organising.start(self.id, self.organiser, self.now)
        return self.advance()

    def advance(self, present="", room=None, **later):
        """Lets time pass, and does what the leader would."""
        self.now += timedelta(**later)
        ids = {player(nick).pk for nick in present.split()}
        presence = {room or self.stored.room: ids} if ids else {}
        if self.id in due.due_tournaments(self.now, presence):
            rounds.advance(self.id, self.now, presence)
        return self

    def go_down(self, **duration):
        """The site is down from now for so long, and comes back."""
        began = timestamps.from_datetime(self.now) + 1
        self.now = timestamps.to_datetime(began) + timedelta(**duration)
        Outage.objects.create(began=began, ended=timestamps.from_datetime(self.now))
        return self.advance()

    def manage(self, action, by=None, **fields):
        """Posts one of the organisers' forms."""
        return self.post("manage/", by, action=action, **fields)

    def post(self, address, by=None, **fields):
        client = _client_of(by or self.organiser)
        with patch("django.utils.timezone.now", lambda: self.now):
            return client.post(self.url + address, fields)

    def pair(self, blue, red=None):
        red_id = self.entry(red).pk if red else ""
        return self.post("pairings/", blue=self.entry(blue).pk, red=red_id)

    def field(self, leader, *nicks, **fields):
        """Enters a club's members, or a teacher's pupils."""
        user_ids = [player(nick).pk for nick in nicks]
        return self.post("lineup/", leader, action="enter", players=user_ids, **fields)

    def tables(self):
        """The latest round, with any bye last."""
        return [*map(str, self.stored.pairings.filter(round=self.stored.round).by_table())]

    def told(self):
        return Client().get(f"/api{self.url[:-1]}").json()

    def page_for(self, nick, url=None):
        client = _client_of(player(nick))
        with patch("django.utils.timezone.now", lambda: self.now):
            return client.get(url or self.url).text

    def propose(self, nick, **later):
        """With no time it is "Propose to play now"."""
        time = self.now + timedelta(**later) if later else None
        appointments.propose(self.pairing_of(nick).pk, player(nick), time, self.now)
        return self.pairing_of(nick)

    def agree(self, nick, **later):
        pairing = self.propose(nick, **later)
        [opponent] = (each.user for each in pairing.entries if str(each) != nick)
        appointments.accept(pairing.pk, opponent, pairing.proposed_time, self.now)
        return self.pairing_of(nick)

    def undecided(self):
        return list(self.stored.pairings.filter(result="").order_by("pk"))

    def pairing_of(self, nick):
        return next(each for each in self.undecided() if nick in map(_real_name, each.entries))

    def table(self, pairing):
        return Match.of(pairing.game_id, timestamps.from_datetime(self.now))

    def win(self, nick):
        pairing = self.pairing_of(nick)
        colour = Colour.BLUE if str(pairing.blue) == nick else Colour.RED
        return self.table(pairing).play("aa bb").won_by(colour)

    def play_round(self):
        """The lower number wins each game."""
        for pairing in self.undecided():
            self.win(min(map(str, pairing.entries), key=lambda nick: int(nick[1:])))
        return self

    def play_out(self):
        while self.stored.state == "running":
            before = self.stored.round
            self.play_round().advance().advance(hours=1)
            assert self.stored.round > before or self.stored.is_over
        return self

    def points(self):
        nicks = self.stored.entries.in_bulk()
        return {str(nicks[row.player]): row.points for row in schedule_of(self.stored).standings()}

    def history(self):
        """An arena's schedule has none."""
        rows = self.stored.pairings.order_by("round", "pk").values_list(*Meeting._fields)
        return tuple(Meeting.from_row(*row) for row in rows)

    def log(self):
        return list(self.stored.log.order_by("pk").values_list("kind", flat=True))


class PaperCup(Cup):
    """Its players are typed names, and it is run through the organiser's pages."""

    def __init__(self, organiser, names="", **fields):
        super().__init__(organiser, 0, pace="paper", **fields)
        if names:
            assert self.add(*names.split()).status_code == 302

    def add(self, *names, **fields):
        return self.post("entrants/", names="\n".join(names), **fields)

    def start(self):
        assert self.post("start/").status_code == 302
        return self

    def set_result(self, pairing, result, **fields):
        return self.post("results/", pairing=pairing.pk, result=result, **fields)

    def win(self, name):
        pairing = self.pairing_of(name)
        result = "1-0" if str(pairing.blue) == name else "0-1"
        assert self.set_result(pairing, result).status_code == 302
        return pairing

    def play_round(self):
        """The first in the alphabet wins each game."""
        for pairing in self.undecided():
            self.win(min(map(str, pairing.entries)))
        return self

    def play_out(self):
        while not self.play_round().stored.is_over:
            self.start()
        return self


class TeamMatch(Cup):
    """With no rival, it is a challenge by link."""

    def __init__(self, leader, club, rival=None, **fields):
        sides = {"club": club.pk, "rival": rival.pk if rival else ""}
        super().__init__(leader, 0, format="team-match", **sides, **fields)

    def accept(self, leader, club=None):
        address = f"challenge/?key={challenges.key_of(self.stored)}"
        answer = self.post(address, leader, answer="accept", club=club.pk if club else "")
        assert answer.status_code == 302
        return self


def leave(club, user):
    club.memberships.filter(user=user).delete()
    membership_changed.send(type(club), club=club, user=user)


def events_shown(club, user):
    """The ids of the tournaments on a club's page."""
    request = RequestFactory().get("/")
    request.user, request.session = user or AnonymousUser(), {}
    template = Template("{% load club_events %}{% club_events club %}")
    context = Context({"club": club})
    context.request = request
    return set(re.findall(r'href="/tournaments/(\w+)/"', template.render(context)))


def player(nick):
    return User.objects.get_or_create(nick=nick)[0]


def _real_name(entry):
    return str(entry.user or entry)


def _client_of(user):
    client = Client()
    client.force_login(user)
    return client


def notifications_of(nick):
    found = player(nick).notifications.filter(data__has_key="event").order_by("pk")
    return [each.data["text"] for each in found.current()]


def made_by(organiser, entrants, **fields):
    """Makes a tournament through the form, and returns its address."""
    fields = {"name": "Puchar", "size": "9x9", "break_seconds": 0, **fields}
    url = organiser.post("/tournaments/new/", **fields).headers["location"]
    for person in entrants:
        assert person.post(f"{url}join/").is_redirect
    return url


def accept_proposal(person, pair_url):
    proposed = person.http.get(pair_url).text.split('name="accept" value="')[1].split('"')[0]
    assert person.post(pair_url, accept=proposed).is_redirect


def next_game(socket):
    while not (url := socket.next("game")["url"]):
        pass
    return url.split("/")[2]


def begin_game(game_id, *people):
    """Both make a move. Returns their sockets."""
    sockets = [person.sit_at(game_id) for person in people]
    play(*sorted(sockets, key=lambda socket: socket.table["you"]), ["aa", "bb"])
    return sockets


def finish_game(game_id, winner, loser):
    sockets = begin_game(game_id, winner, loser)
    sockets[1].do("resign")
    for socket in sockets:
        socket.close()
