"""The teams of a match, and the ranking of clubs in any other tournament."""

from collections.abc import Iterable
from itertools import zip_longest
from math import inf
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.models import Club
from tournaments import seasons
from tournaments.formats import team_match, team_ranking
from tournaments.formats.schedule import Schedule
from tournaments.models import Entry, Tournament


class Team(NamedTuple):
    name: str
    club: Club | None
    """If every reader may open its page."""
    place: int | None
    points: float
    players: list[Entry]
    """In a match all of them by board, and otherwise those who count."""


class Board(NamedTuple):
    number: int
    home: Entry | None
    away: Entry | None
    points: tuple[float, float] | None = None
    """None until one of their games has a result."""


def lined_up(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Each side's players, given by rating. Those whom a leader has put in order come first."""
    in_order = sorted(entries, key=lambda entry: entry.board or inf)
    return [[entry for entry in in_order if entry.side == side] for side in (0, 1)]


def planned(match: Tournament) -> list[list[Entry]]:
    """The teams, if it began now."""
    return lined_up(seasons.present(match))


def teams_of(tournament: Tournament, schedule: Schedule) -> list[Team]:
    """A match's two, the challengers first, or else the clubs, best first."""
    if tournament.is_team_match:
        return _sides(tournament, schedule)
    return _ranking(tournament, schedule) if tournament.team_size and schedule.seeds else []


def context_of(tournament: Tournament, schedule: Schedule) -> dict[str, object]:
    """What `teams.html` shows."""
    teams = teams_of(tournament, schedule)
    if not tournament.is_team_match:
        return {"teams": teams}
    boards = _boards(tournament, schedule, teams)
    seated = {entry for board in boards for entry in (board.home, board.away)}
    reserves = [entry for team in teams for entry in team.players if entry not in seated]
    return {"teams": teams, "boards": boards, "reserves": reserves}


def _boards(match: Tournament, schedule: Schedule, teams: list[Team]) -> list[Board]:
    """Who meets whom, or before the draw who would. Everyone else is a reserve."""
    if not schedule.history:
        pairs = zip_longest(*(team.players for team in teams))
        return [Board(n, home, away) for n, (home, away) in enumerate(pairs, 1)][: match.boards]
    entries = {entry.pk: entry for team in teams for entry in team.players}
    boards: dict[tuple[int, ...], Board] = {}
    # An undone start may have deleted an entry since the schedule was read.
    whole = (each for each in schedule.history if entries.keys() >= set(each.players))
    for meeting in sorted(whole, key=lambda each: each.slot):
        home, away = sorted(meeting.players, key=lambda pk: entries[pk].side or 0)
        board = boards.get((home, away)) or Board(meeting.slot + 1, entries[home], entries[away])
        if meeting.result:
            before = board.points or (0, 0)
            points = before[0] + meeting.points_of(home), before[1] + meeting.points_of(away)
            board = board._replace(points=points)
        boards[home, away] = board
    return list(boards.values())


def is_public(club: Club) -> bool:
    return not (club.is_class or club.closed_at)


def names_of_sides(match: Tournament) -> list[str]:
    missing = _("(deleted club)")
    rival = _name_of(match.rival) or ("…" if match.is_challenge else missing)
    return [_name_of(match.club) or missing, rival]


def name_by_entry(tournament: Tournament, entries: Iterable[Entry]) -> dict[int, str]:
    if tournament.is_team_match:
        names = names_of_sides(tournament)
        return {entry.pk: names[entry.side or 0] for entry in entries}
    keyed = _keyed_names(entries) if tournament.team_size else {}
    return {pk: name for pk, (_key, name) in keyed.items()}


def _keyed_names(entries: Iterable[Entry]) -> dict[int, tuple[str, str]]:
    """Maps each entry that has a team to a key for it, and its name. A class only gets a number."""
    in_order = sorted(entries, key=lambda entry: entry.pk)
    clubs = Club.objects.open().in_bulk({entry.club_id for entry in in_order if entry.club_id})
    found, classes = {}, list[str]()
    # A typed name joins the club of that name, and is spelt as it was first.
    typed = {c.name.casefold(): (c.pk, c.name) for c in clubs.values() if not c.is_class}
    for entry in in_order:
        if key := entry.team.casefold():
            found[entry.pk] = typed.setdefault(key, (f" {key}", entry.team))
        elif (club := clubs.get(entry.club_id or "")) and club.is_class:
            classes += [] if club.pk in classes else [club.pk]
            number = classes.index(club.pk) + 1
            found[entry.pk] = f"#{number}", _("Class %(number)d") % {"number": number}
        elif club:
            found[entry.pk] = club.pk, club.name
    return found


def _sides(match: Tournament, schedule: Schedule) -> list[Team]:
    players = planned(match)
    if schedule.seeds:
        entries = match.entries.select_related("user").in_bulk(schedule.seeds)
        players = [[entries[pk] for pk in team if pk in entries] for team in schedule.groups]
    score = team_match.score(schedule.groups, schedule.history) or [0, 0]
    return [
        Team(
            name,
            club if club and is_public(club) else None,
            1 + (points < max(score)) if schedule.is_finished else None,
            points,
            team,
        )
        for name, club, points, team in zip(
            names_of_sides(match), (match.club, match.rival), score, players, strict=True
        )
    ]


def _ranking(tournament: Tournament, schedule: Schedule) -> list[Team]:
    entries = tournament.entries.select_related("user").in_bulk()
    of_entry = _keyed_names(entries.values())
    names = dict(of_entry.values())
    clubs = Club.objects.listed().in_bulk(names)
    keys = {pk: key for pk, (key, _name) in of_entry.items()}
    return [
        Team(names[key], clubs.get(key), place, points, [entries[row.player] for row in counted])
        for key, place, points, counted in team_ranking.rank(
            schedule.standings(), keys, tournament.team_size or 0
        )
    ]


def _name_of(club: Club | None) -> str:
    """Staff may have closed a club for its name."""
    return club.name if club and not club.closed_at else ""
