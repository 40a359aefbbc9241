"""What no player can do, for `Server.backstage`: odd set-ups, short clocks, a look at the rows."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from django.db import connection, transaction
from django.db.models import F, Q
from django.test import Client

from accounts.models import User
from bots import services as bots
from games.lobby.start import start_game
from games.models import Event, Game, Outage, Seat, Seek
from games.play import commands, packing, submissions
from games.play.events import load_events
from kropki import Colour, Options
from kropki.colours import ByColour
from players.models import Sanction
from players.services import deletion, moderation
from realtime import presence
from realtime.models import Worker
from runtime import ids, timestamps
from studies.models import Review
from tournaments.models import Pairing


def start(blue, red, options, control=None, dots=None, **kind):
    players = ByColour(User.objects.get(nick=blue), User.objects.get(nick=red))
    return start_game(options, control, players, timestamps.now_ms(), dots, **kind).pk


def stored(game_id):
    game = Game.objects.values().get(pk=game_id)
    return game, load_events(game_id, 0, game["seq"])


def games_of(nick):
    return list(Game.objects.filter(seats__user__nick=nick).values_list("pk", flat=True))


def pairing_addresses(nick):
    own = Pairing.objects.filter(Q(blue__user__nick=nick) | Q(red__user__nick=nick))
    return [each.get_absolute_url() for each in own.order_by("pk")]


def move(game_id, colour, position, text):
    """Commits a move and tells no server, as if the news of it had been lost."""
    command = commands.Move(id=f"backstage {position}", position=position, move=text)
    submissions.submit(
        submissions.Submission(game_id, Colour(colour), command, timestamps.now_ms())
    )


def pretend_gone_for(game_id, colour, milliseconds):
    """Whether the server had noticed that the player left."""
    seat = Seat.objects.filter(game=game_id, colour=colour, away_since__isnull=False)
    return seat.update(away_since=timestamps.now_ms() - milliseconds) == 1


def pretend_down_for(milliseconds):
    """Moves the heartbeats and the running games' clocks into the past. No server may be up."""
    Worker.objects.update(seen_at=F("seen_at") - milliseconds)
    earlier = {name: F(name) - milliseconds for name in ("deadline", "refunded_until")}
    Game.objects.running().update(**earlier)
    Outage.objects.update(began=F("began") - milliseconds, ended=F("ended") - milliseconds)
    latest = list(Event.objects.filter(game__deadline__isnull=False, seq=F("game__seq")))
    for event in latest:
        event.data["deadline"] -= milliseconds
        event.data["clock"]["starts_at"] -= milliseconds
    Event.objects.bulk_update(latest, ["data"], batch_size=500)


def pretend_wait_unseen_for(nick, milliseconds):
    Seek.objects.filter(user__nick=nick).update(seen_at=timestamps.now_ms() - milliseconds)


def finished_game(moment):
    players = ByColour(*(User.objects.create(nick=ids.new_id()) for _ in Colour))
    with transaction.atomic():
        game = start_game(Options(), None, players, moment)
        submissions.submit(
            submissions.Submission(game.pk, Colour.RED, commands.Resign(id="r"), moment)
        )
    return game.pk


def rated_games_of(nick):
    return sum(User.objects.get(nick=nick).ratings.values_list("games", flat=True))


def review_of(game_id):
    return Review.objects.values_list("estimates", "examined").get(game=game_id)


def make_staff(nick):
    User.objects.filter(nick=nick).update(is_staff=True)


def make_bot(nick):
    bots.convert(User.objects.get(nick=nick))


def ban(nick):
    moderator = User.objects.create_superuser(f"mod{User.objects.count()}")
    moderation.sanction(moderator, User.objects.get(nick=nick), Sanction.Kind.BAN)


def password_hash(nick):
    return User.objects.get(nick=nick).password


def log_ins(count):
    """New members' nicks and cookies, without the wait for Argon2."""
    found = {}
    for _ in range(count):
        user, client = User.objects.create(nick=ids.new_id()), Client()
        client.force_login(user)
        found[user.nick] = f"sessionid={client.cookies['sessionid'].value}"
    return found


def start_without_hurry(*terms):
    """A rated game that may wait an hour for its first move."""
    blue, red, options, control, dots = terms
    players = ByColour(User.objects.get(nick=blue), User.objects.get(nick=red))
    return start_game(
        options, control, players, timestamps.now_ms() + 3_600_000, dots, is_rated=True
    ).pk


def reconnect():
    connection.close()
    if pool := getattr(connection, "pool", None):
        pool.check()


def pack(*game_ids):
    for game_id in game_ids:
        if prepared := packing.prepare(game_id):
            packing.store(prepared)


def copy_game(game_id, count, is_packed=True):
    """Stores copies of a game with its seats and events, and returns their ids.

    A finished game is packed first, or a server would be busy packing its copies.
    """
    row = Game.objects.values().get(pk=game_id)
    if is_packed and row["ended_at"]:
        pack(game_id)
    seats = list(Seat.objects.filter(game=game_id).values())
    copies = [ids.new_id() for _ in range(count)]
    with transaction.atomic(), connection.cursor() as cursor:
        Game.objects.bulk_create(Game(**row | {"id": copy}) for copy in copies)
        Seat.objects.bulk_create(
            Seat(**seat | {"id": None, "game_id": copy}) for copy in copies for seat in seats
        )
        for table, columns in (
            ("games_event", "seq, version, data, command"),
            ("games_packedevents", "version, data"),
        ):
            cursor.executemany(
                f"INSERT INTO {table} (game_id, {columns})"
                f" SELECT %s, {columns} FROM {table} WHERE game_id = %s",
                [(copy, game_id) for copy in copies],
            )
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
    return copies


def delete_while_arriving(nick):
    """Deletes an account while its arrival waits to be committed. Returns whether it is gone."""
    user, stored = User.objects.get(nick=nick), threading.Event()

    def arrive():
        with closing(connection), transaction.atomic():
            presence.store([user.pk])
            stored.set()
            time.sleep(0.5)

    with ThreadPoolExecutor(1) as thread:
        arrival = thread.submit(arrive)
        stored.wait(10)
        deletion.delete_account(user)
        arrival.result()
    return not User.objects.filter(nick=nick).exists()
