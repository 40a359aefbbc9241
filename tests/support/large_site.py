"""Grows the site of `private_world.py` in proportion, by SQL that multiplies its rows.

The player is in a tenth of all games, and the rival in a twentieth. The copies have no events.
"""

from importlib import import_module

from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Relationship, User
from chat.models import Chat, Line
from games.lobby import invitations
from games.models import Game, HeadToHead, Import, Invitation, RatedGame, Total
from games.ratings.models import Rating
from kropki import Options, Variant
from kropki.clock import TimeControl
from notifications.models import Notification
from players.models import Profile, Report, Sanction
from puzzles.models import FirstTry, Puzzle, Solver
from studies.models import Edit, Member, Study, Visibility
from tournaments.models import Entry, LogEntry, Pairing, Tournament

PUZZLES = 1000
_FIRST_ID = 1_000_000
"""Of the copies, in tables whose rows are referred to by number."""
_YEARS = 3 * 365
_NAMES = "anna", "borys", "celina", "dmytro", "ewa", "filip", "halyna"
_VARIANTS = [each.value for each in Variant]


def one_of(values, by="n"):
    cases = " ".join(f"WHEN {at} THEN {value!r}" for at, value in enumerate(values))
    return f"CASE ({by}) % {len(values)} {cases} END"


def within(days, by="n"):
    """A moment of the last so many days, or of the next if that is negative."""
    seconds = f"{-days // abs(days)} * (3600 + ({by}) * 7919 % {abs(days) * 86400 - 7200})"
    if connection.vendor == "sqlite":
        return f"datetime('now', ({seconds}) || ' seconds')"
    return f"date_trunc('second', now()) + ({seconds}) * interval '1 second'"


def copy(row, numbers, where="true", **columns):
    """Inserts a copy of a row for each number `n`, with these SQL expressions for some columns."""
    meta, quote = row._meta, connection.ops.quote_name
    given = {meta.get_field(name).column: str(value) for name, value in columns.items()}
    kept = [each.column for each in meta.concrete_fields if not each.primary_key]
    values = {column: f"template.{quote(column)}" for column in kept} | given
    values |= {"creation_key": "NULL"} if "creation_key" in values else {}
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE numbers(n) AS (SELECT CAST({numbers.start} AS bigint)"
            f" UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {numbers.stop})"
            f" INSERT INTO {meta.db_table} ({', '.join(map(quote, values))})"
            f" SELECT {', '.join(values.values())} FROM numbers, {meta.db_table} template"
            f" WHERE template.{meta.pk.column} = '{row.pk}' AND n < {numbers.stop} AND {where}"
        )


class LargeSite:
    def __init__(self, world):
        self.members = self._had = 0
        self._places = world.places
        self._player, self._rival = (User.objects.get(nick=nick) for nick in ("player", "rival"))
        self._rating = Rating.objects.create(variant=Variant.TERRITORY, games=30)
        self._rated = RatedGame.objects.create(
            game_id=world.places["game"], blue=self._rating, red=self._rating
        )
        self._follow = Relationship.objects.create(
            owner=self._rival, other=self._player, kind="follows"
        )
        self._offer = invitations.invite(self._rival, Options(), TimeControl.correspondence(3))
        puzzle, solver = Puzzle.objects.first(), Solver.objects.create(user=self._player, games=1)
        copy(puzzle, range(PUZZLES), id="'z' || n", value="800 + n")
        self._try = FirstTry.objects.create(
            solver=solver,
            puzzle=puzzle,
            is_right=True,
            rating_change=1,
            is_mastered=True,
            tried_at=timezone.now(),
        )
        for user in (self._player, self._rival):
            copy(
                self._rating,
                range(len(_VARIANTS)),
                id=f"{_FIRST_ID + user.pk * len(_VARIANTS)} + n",
                user=user.pk,
                variant=one_of(_VARIANTS),
            )

    @transaction.atomic
    def grow_to(self, members):
        self._had, self.members = self.members, members
        self._add_members()
        self._add_finished_games()
        self._add_running_games()
        self._add_imports()
        self._add_tournaments()
        self._add_messages()
        self._add_studies()
        self._add_learning()
        Total.objects.all().delete()
        HeadToHead.objects.all().delete()
        with connection.cursor() as cursor:
            for statement in import_module("games.migrations.0027_totals_and_indexes").COUNT:
                cursor.execute(statement)
            if connection.vendor == "postgresql":
                # As autovacuum would within a minute. Nothing does so for SQLite.
                cursor.execute("ANALYZE")

    def _each(self, per_member):
        return range(round(self._had * per_member), round(self.members * per_member))

    def _member(self, number="n"):
        return f"{_FIRST_ID} + ({number}) % {self.members}"

    def _often_player(self, one_in=10):
        return f"CASE WHEN n % {one_in} = 0 THEN {self._player.pk} ELSE {self._member()} END"

    def _add_members(self):
        def named(nick, mark=""):
            keys = dict.fromkeys(("nick", "nick_key", "nick_skeleton"), f"'{mark}' || {nick}")
            return keys | {"search_key": nick, "joined_at": within(_YEARS)}

        member, guest = User.objects.get(nick="member"), User.objects.filter(is_guest=True).first()
        copy(member, self._each(1), id=self._member(), **named(f"{one_of(_NAMES)} || n"))
        copy(guest, self._each(0.1), id=f"{2 * _FIRST_ID} + n", **named("'guest-' || n", "*"))
        copy(Session.objects.first(), self._each(0.5), session_key="'session' || n")
        copy(Profile.objects.get(user=self._player), self._each(0.1), user=self._member())
        copy(self._follow, self._each(1), owner=self._member(), other=self._member("n + 1"))
        copy(self._follow, self._each(0.05), owner=self._member())
        copy(
            self._rating,
            self._each(len(_VARIANTS)),
            id=f"{_FIRST_ID + _FIRST_ID * len(_VARIANTS)} + n",
            user=self._member(f"n / {len(_VARIANTS)}"),
            variant=one_of(_VARIANTS),
            value="1000 + n * 31 % 1009",
            deviation="60 + n % 101",
            played_at=within(365),
        )
        about = {"made_at": within(300), "is_closed": "n % 20 > 0", "accused": self._member()}
        copy(Report.objects.get(pk=self._places["report"]), self._each(0.02), **about)
        sanction = Sanction.objects.get(pk=self._places["sanction"])
        copy(sanction, self._each(0.02), target=self._member(), made_at=within(_YEARS))

    def _add_finished_games(self):
        numbers, game = self._each(2), Game.objects.get(pk=self._places["game"])
        players = {
            "blue": self._often_player(),
            "red": f"CASE WHEN n % 40 IN (0, 1) THEN {self._rival.pk}"
            f" WHEN n % 7 < 6 THEN {self._member('n + 1 + n % 97')} END",
        }
        # The last rule set is no longer played.
        variant = f"CASE WHEN n < 300 THEN {len(_VARIANTS) - 1} ELSE n / 10 % 2 END"
        side, is_rated = one_of([15, 20, 30]), "n % 7 < 5"
        copy(
            game,
            numbers,
            id="'g' || n",
            ended_at=within(_YEARS),
            variant=one_of(_VARIANTS, variant),
            width=side,
            height=side,
            winner=one_of(["blue", "red"], "n / 20"),
            is_private="n % 13 = 0",
            is_rated=is_rated,
            seq=0,
        )
        for seat in game.sides:
            rating = f"CASE WHEN {is_rated} THEN 1400 + n % 200 END"
            figures = {"rating_before": rating, "rating_after": f"{rating} + 8"}
            user = players[seat.colour]
            figures["level"] = f"CASE WHEN {user} IS NULL THEN 1 + n % 8 END"
            copy(seat, numbers, game="'g' || n", user=user, ended_at=within(_YEARS), **figures)
        ratings = {
            colour: f"{_FIRST_ID} + ({user}) * {len(_VARIANTS)} + {variant}"
            for colour, user in players.items()
        }
        copy(self._rated, numbers, is_rated, game="'g' || n", **ratings)
        copy(
            Invitation.objects.get(pk=self._places["accepted"]),
            numbers,
            "n % 3 = 0",
            id="'i' || n",
            game="'g' || n",
            inviter=players["blue"],
            expires_at=within(_YEARS),
        )

    def _add_running_games(self):
        numbers, game = self._each(0.1), Game.objects.get(pk=self._places["correspondence"])
        copy(game, numbers, id="'c' || n", is_private="false")
        for at, seat in enumerate(game.sides):
            copy(seat, numbers, game="'c' || n", user=self._member(f"n + {at}"))
        offers = {"inviter": self._member(), "expires_at": within(-14)}
        copy(self._offer, self._each(0.025), id="'o' || n", **offers)

    def _add_imports(self):
        numbers, game = self._each(0.1), Game.objects.get(pk=self._places["imported"])
        own = {"game": "'m' || n", "ended_at": within(_YEARS)}
        copy(game, numbers, id="'m' || n", is_private="n % 10 = 0", ended_at=within(_YEARS))
        for at, seat in enumerate(game.sides):
            name = f"'master ' || ((n + {at}) / 20)"
            copy(seat, numbers, name=name, name_key=name, **own)
        importer = f"CASE WHEN n % 10 = 0 THEN {self._player.pk} END"
        row = Import.objects.get(pk=game.pk)
        copy(row, numbers, importer=importer, fingerprint="'f' || n", **own)

    def _add_tournaments(self):
        size, row = 16, Tournament.objects.get(pk=self._places["running"])
        times = dict.fromkeys(("created_at", "starts_at", "ended_at"), within(_YEARS, "n * 101"))
        over = {"state": "'finished'", "is_private": "n % 13 = 0", "next_round_at": "NULL"}
        copy(row, self._each(0.025), id="'t' || n", **times, **over)
        organiser = Tournament.organisers.through.objects.first()
        copy(organiser, self._each(0.025), tournament="'t' || n", user=self._often_player())
        places, tournament = self._each(0.025 * size), f"'t' || (n / {size})"
        copy(
            Entry.objects.filter(tournament=row).first(),
            places,
            id=f"{_FIRST_ID} + n",
            tournament=tournament,
            user=self._often_player(one_in=10 * size),
            seed=f"n % {size}",
            place=f"1 + n % {size}",
        )
        sides = {"blue": f"{_FIRST_ID} + n", "red": f"{_FIRST_ID} + n + 1", "game": "NULL"}
        pairing = Pairing.objects.filter(tournament=row).first()
        copy(pairing, places, "n % 2 = 0", tournament=tournament, **sides)
        copy(LogEntry.objects.first(), places, "n % 4 = 0", tournament=tournament)

    def _add_messages(self):
        copy(Chat.objects.first(), self._each(0.5), key="'game-g' || n")
        copy(
            Line.objects.filter(chat="lobby").first(),
            self._each(2),
            chat="CASE WHEN n % 11 = 0 THEN 'lobby' ELSE 'game-g' || (n / 4) END",
            author=self._often_player(),
            command="'line' || n",
            sent_at=within(29),
        )
        copy(
            Notification.objects.filter(kind="turn").first(),
            self._each(2),
            user=self._often_player(one_in=100),
            kind="'result'",
            data="""'{"outcome": "won"}'""",
            url="'/games/g' || n || '/'",
            is_read="n % 100 < 80",
            created_at=within(59),
        )

    def _add_studies(self):
        study = Study.objects.get(pk=self._places["study"])
        # Their page lists them all, and `MAX_STUDIES` bounds that.
        owner = f"CASE WHEN n < 20 THEN {self._player.pk} ELSE {self._member()} END"
        numbers, own = self._each(0.1), {"id": "'s' || n", "saved_at": within(_YEARS)}
        copy(study, numbers, owner=owner, visibility=one_of(Visibility.values), **own)
        copy(
            study,
            self._each(0.02),
            **own | {"id": "'shared' || n", "saved_at": within(20)},
            owner="NULL",
        )
        chapter = study.chapters.get()
        copy(chapter, numbers, id="'s' || n", study="'s' || n")
        for node in chapter.nodes.all():
            copy(node, numbers, chapter="'s' || n")
        copy(Member.objects.first(), numbers, study="'s' || n", user=self._member("n + 1"))
        copy(Edit.objects.first(), numbers, study="'s' || n")

    def _add_learning(self):
        solver = self._try.solver
        copy(solver, self._each(0.5), id=f"{_FIRST_ID} + n", user=self._member())
        puzzle = f"'z' || (n % {PUZZLES})"
        copy(self._try, self._each(2), solver=f"{_FIRST_ID} + n / 4", puzzle=puzzle)
        copy(self._try, self._each(0.01), f"n < {PUZZLES}", puzzle=puzzle, is_mastered="n % 3 > 0")
