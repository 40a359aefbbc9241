"""Sample tournaments: one of each format that has finished, is running and is to come."""

from datetime import timedelta

from accounts.models import Club, User
from accounts.models.club import Role
from accounts.nicks import search_key
from games.models import Game
from kropki import Variant
from kropki_site.demo import games
from kropki_site.demo.cast import Cast
from tournaments.formats.results import Format, Result
from tournaments.forms import TournamentForm
from tournaments.models import Pace, Tournament
from tournaments.services import (
    appointments,
    challenges,
    entries,
    organising,
    paper_entrants,
    paper_rounds,
    rounds,
)

_DESCRIPTION = "A sample tournament, made by “kropki demo”."
# A live round would be forfeited within minutes, since nobody comes to its tables.
_BY_APPOINTMENT = {"pace": Pace.APPOINTMENT, "round_days": "21"}
_CORRESPONDENCE = {"clock": "days", "days": "14"}
_FORMATS: dict[Format, tuple[str, int, Variant, dict[str, str]]] = {
    Format.LEAGUE: ("league", 6, Variant.TERRITORY, _BY_APPOINTMENT),
    Format.ROUND_ROBIN: ("round robin", 4, Variant.TERRITORY, _CORRESPONDENCE),
    Format.SWISS: ("Swiss", 6, Variant.NO_TERRITORY, _BY_APPOINTMENT),
    Format.KNOCKOUT: ("cup", 8, Variant.OLD_STANDARD, _BY_APPOINTMENT),
    Format.GROUPS: ("championship", 6, Variant.NO_TERRITORY, _CORRESPONDENCE),
    Format.ARENA: ("arena", 4, Variant.TERRITORY, {}),
    Format.TEAM_MATCH: ("team match", 6, Variant.TERRITORY, _BY_APPOINTMENT | {"is_double": "on"}),
}
"""The name, the number of players, the rules, and the pace of the one that is running."""


def finish_each(cast: Cast) -> None:
    for kind, (_, _, _, pace) in _FORMATS.items():
        # The next season inherits the league's pace.
        tournament = _create(cast, kind, "", pace if kind is Format.LEAGUE else {})
        organising.start(tournament.pk, cast.host, cast.now)
        while not tournament.is_over:
            _play_round(cast, tournament)
            cast.wait(minutes=1)
        cast.say(cast.host, "Thank you all for playing.", tournament.room)
        cast.wait(days=2)


def start_each(cast: Cast) -> None:
    for kind, (_, _, _, pace) in _FORMATS.items():
        if kind is Format.LEAGUE:
            tournament = organising.next_season(cast.host.organised.get(format=kind).pk, cast.host)
        else:
            tournament = _create(cast, kind, " II", pace)
        organising.start(tournament.pk, cast.host, cast.now)
        if kind is Format.ARENA:
            organising.move_deadline(
                tournament.pk, cast.host, cast.today + timedelta(weeks=1), cast.now
            )
        cast.say(cast.host, "Welcome, and good luck to everyone!", tournament.room)
        _play_round(cast, tournament)
        rounds.advance(tournament.pk, cast.now, {})
        _propose_times(cast, tournament)
        cast.wait(minutes=20)
    _start_on_paper(cast)


def announce_each(cast: Cast) -> None:
    evening = cast.today.replace(hour=18, minute=0, second=0, microsecond=0)
    for days, kind in enumerate(_FORMATS, 8):
        starts_at = (evening + timedelta(days=days)).isoformat()
        suffix = " B" if kind is Format.LEAGUE else " III"
        _create(cast, kind, suffix, {"starts_at": starts_at})


def _create(cast: Cast, kind: Format, suffix: str, fields: dict[str, str]) -> Tournament:
    name, players, variant, _ = _FORMATS[kind]
    clubs = _clubs(cast) if kind is Format.TEAM_MATCH else {}
    form = TournamentForm(
        {"name": f"Demo {name}{suffix}", "description": _DESCRIPTION, "format": kind}
        | {"variant": variant, "size": "13x13", "start": "cross", "stakes": "rated"}
        | {"rounds": "3", "group_size": "3", "division_size": "3", "arena_minutes": "45"}
        | fields
        | {side: club.pk for side, club in clubs.items()}
    )
    if not form.is_valid():
        raise ValueError(form.errors.as_text())
    tournament = form.tournament()
    tournament.created_at = cast.now
    organising.create(cast.players[0] if clubs else cast.host, tournament)
    if clubs:
        challenges.accept(tournament.pk, cast.host, "", "")
    for player in cast.players[: players + bool(tournament.starts_at)]:
        # The host has yet to join those that are to come.
        if not (tournament.starts_at and player == cast.host):
            entries.join(tournament.pk, player)
    return tournament


def _clubs(cast: Cast) -> dict[str, Club]:
    """The two sides of a team match. The first of each one's players leads it."""
    teams = {"club": ("Demo club", cast.players[::2]), "rival": ("Demo rivals", cast.players[1::2])}
    clubs = {}
    for side, (name, members) in teams.items():
        about = {"description": "A sample club.", "search_key": search_key(name)}
        club, is_new = Club.objects.get_or_create(name=name, defaults=about)
        for member in members if is_new else ():
            role = Role.LEADER if member == members[0] else Role.MEMBER
            club.memberships.create(user=member, role=role)
        clubs[side] = club
    return clubs


def _start_on_paper(cast: Cast) -> None:
    """It is in its second round, whose results are for the host to enter."""
    fields = {"pace": Pace.PAPER, "stakes": "casual", "team_size": "2"}
    swiss = _create(cast, Format.SWISS, " on paper", fields)
    for team in ("A", "B"):
        names = [f"Sample {team}{number}" for number in (1, 2)]
        paper_entrants.add(swiss.pk, cast.host, names, f"Sample school {team}")
    for _round in range(2):
        for pairing in swiss.pairings.unstarted():
            result = cast.random.choice([Result.BLUE, Result.RED])
            paper_rounds.set_result(swiss.pk, cast.host, pairing.pk, result, None, cast.now)
        organising.start(swiss.pk, cast.host, cast.now)
        rounds.draw(swiss.pk, cast.now)
        cast.wait(minutes=20)


def _play_round(cast: Cast, tournament: Tournament) -> None:
    """Plays the round's games side by side. By correspondence, later rounds stay open."""
    everyone = {player.pk for player in cast.players}
    rounds.advance(tournament.pk, cast.now, {tournament.room: everyone})
    if tournament.pace == Pace.APPOINTMENT:
        for pairing in tournament.pairings.filter(result=""):
            blue, red = (User.objects.get(entries=entry) for entry in pairing.entries)
            appointments.propose(pairing.pk, blue, None, cast.now)
            appointments.accept(pairing.pk, red, cast.now.replace(microsecond=0), cast.now)
            rounds.advance(tournament.pk, cast.now, {pairing.room: everyone})
    cast.wait(seconds=1)
    ends = [cast.now]
    for game in Game.objects.running().filter(tournament_id=tournament.pk).order_by("pairing"):
        cast.now = game.started_at
        stays_open = game.days and game.round > 1
        games.play(cast, game, cast.random.randint(20, 45) if stays_open else None)
        ends.append(cast.now)
    cast.now = max(ends)
    tournament.refresh_from_db()


def _propose_times(cast: Cast, tournament: Tournament) -> None:
    time = cast.today.replace(hour=19, minute=0) + timedelta(days=5)
    for pairing in tournament.pairings.unstarted():
        proposer = User.objects.exclude(pk=cast.host.pk).filter(entries__in=pairing.entries)[0]
        cast.say(proposer, "Would that evening suit you?", pairing.room)
        appointments.propose(pairing.pk, proposer, time.replace(second=0), cast.now)
