"""A tournament's standings, bracket, round and boards, as every reader sees them."""

import json
from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

from django.db.models import Count, Max, Q, Sum
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.models import Game
from games.play import state_cache
from kropki.diagram import Diagram
from runtime import timestamps
from tournaments import labels, seasons
from tournaments.formats.knockout import Match
from tournaments.formats.results import Format, Result
from tournaments.formats.schedule import ALL_PLAY_ALL, Schedule
from tournaments.formats.standings import Row
from tournaments.models import PUNCTUAL_WITHIN, Entry, LogEntry, Pace, Pairing, State, Tournament

MAX_BOARDS = 12
MAX_ARENA_GAMES = 40
PODIUM_PLACES = 3
_FRESH_FOR_MS = 2000

Side = tuple[Entry, str, bool]
"""A player of a match, their points, and whether they won it."""
Score = tuple[str, str | None]
"""A player's result in one game, for a cell of a crosstable, and the game's id."""


class Line(NamedTuple):
    entry: Entry
    row: Row
    cells: list[list[Score] | None]
    """A cell for each opponent in the table's order, and None for the player themselves."""
    move: str = ""
    """In a league: "up" or "down" for next season, as things stand."""


def refresh_seconds(tournament: Tournament, players: int) -> int:
    """The least time between a page's fetches. A large tournament's many readers wait longer."""
    is_brisk = tournament.pace == Pace.LIVE or tournament.state == State.OPEN
    return 2 + players // 50 if is_brisk else 15


def version(tournament: Tournament) -> str:
    """Changes with all that its pages show, but for the boards. Every worker gets the same."""
    # A league's divisions follow the last season's corrections.
    log = LogEntry.objects.filter(tournament__in=(tournament.pk, tournament.previous_id))
    entries = tournament.entries.values_list("status").annotate(Sum("pk")).order_by("status")
    is_open = Q(proposed_time__gte=timezone.now() - PUNCTUAL_WITHIN)
    pairings = tournament.pairings.filter(result="").aggregate(
        *(Sum("pk"), Count("game"), Count("waiting_since"), Max("proposed_at")),
        agreed=Count("pk", filter=Q(is_agreed=True)),
        open=Count("pk", filter=is_open),
    )
    # The times too, since the row may have been read before the log's line about moving one.
    times = tournament.starts_at, tournament.next_round_at, tournament.deadline
    own = tournament.state, tournament.round, tournament.held_until, times
    return f"{crc32(json.dumps([own, log.count(), [*entries], pairings], default=str).encode()):x}"


def overview(tournament: Tournament, version: str, round_number: int | None) -> SafeString:
    """Drawn once in two seconds for all who read it in one language, unless it has changed."""
    moment = timestamps.monotonic_ms() // _FRESH_FOR_MS
    return _overview(tournament, round_number, translation.get_language(), version, moment)


# The last three arguments are only parts of the cache's key.
@lru_cache(maxsize=32)
def _overview(
    tournament: Tournament, round_number: int | None, language: str, version: str, moment: int
) -> SafeString:
    entries = tournament.entries.select_related("user").in_bulk()
    context: dict[str, Any] = {"tournament": tournament}
    if (schedule := tournament.schedule()).seeds:
        pairings = list(tournament.pairings.order_by("round", "pk"))
        for pairing in pairings:
            pairing.blue, pairing.red = entries[pairing.blue_id], entries.get(pairing.red_id)
        podium = tournament.entries.filter(place__lte=PODIUM_PLACES).select_related("user")
        if schedule.format is Format.LEAGUE:
            podium = podium.filter(group=0)
        context |= _round(tournament, pairings, round_number) | {
            "podium": podium.order_by("place", "pk") if schedule.is_finished else (),
            "tables": _tables(tournament, schedule, entries, pairings),
            "stages": _stages(schedule, entries),
            "boards": _boards(pairings),
        }
    elif tournament.format == Format.LEAGUE and tournament.state == State.OPEN:
        context["divisions"] = seasons.planned(tournament)
    else:
        entered = (each for each in entries.values() if each.status in Entry.PLAYING)
        context["entrants"] = sorted(entered, key=lambda each: -each.rating)
    return render_to_string("tournaments/overview.html", context)


def _tables(
    tournament: Tournament, schedule: Schedule, entries: dict[int, Entry], pairings: list[Pairing]
) -> list[tuple[str, list[Line]]]:
    if schedule.format is Format.KNOCKOUT:
        return []
    scores: defaultdict[tuple[int, int | None], list[Score]] = defaultdict(list)
    for pairing in pairings if schedule.format in ALL_PLAY_ALL else ():
        if pairing.red_id and not pairing.stage and (pairing.result or pairing.game_id):
            blue, red = _halves_of(pairing.result)
            scores[pairing.blue_id, pairing.red_id].append((blue, pairing.game_id))
            scores[pairing.red_id, pairing.blue_id].append((red, pairing.game_id))
    moves = _league_moves(tournament, schedule)
    titles = {Format.GROUPS: _("Group %(number)d"), Format.LEAGUE: _("Division %(number)d")}
    tables = []
    for number, rows in enumerate(schedule.tables(), 1):
        rivals = [row.player for row in rows] if schedule.format in ALL_PLAY_ALL else []
        lines = [
            Line(
                entries[row.player],
                row,
                [None if rival == row.player else scores[row.player, rival] for rival in rivals],
                moves.get(row.player, ""),
            )
            for row in rows
        ]
        tables.append((titles.get(schedule.format, _("Standings")) % {"number": number}, lines))
    return tables


def _league_moves(tournament: Tournament, schedule: Schedule) -> dict[int, str]:
    if schedule.format is not Format.LEAGUE:
        return {}
    now = {player: number for number, group in enumerate(schedule.groups) for player in group}
    return {
        player: "up" if number < now[player] else "down"
        for number, players in enumerate(schedule.next_season(tournament.promotions))
        for player in players
        if number != now[player]
    }


def _halves_of(result: str) -> tuple[str, str]:
    if not result:
        return "…", "…"
    score = str(labels.SCORES[Result(result)])
    return score[0], score[-1]


def _stages(schedule: Schedule, entries: dict[int, Entry]) -> list[tuple[str, list[list[Side]]]]:
    """Each stage's title and matches."""
    names = {1: _("Final"), 2: _("Semi-finals"), 4: _("Quarter-finals")}
    return [
        (
            names.get(len(matches)) or _("Last %(players)d") % {"players": 2 * len(matches)},
            [_sides(match, entries) for match in matches],
        )
        for matches in schedule.bracket()
    ]


def _sides(match: Match, entries: dict[int, Entry]) -> list[Side]:
    is_bye = len(match.players) == 1
    scores = [str(labels.SCORES[Result.BYE])] if is_bye else map(labels.points, match.points)
    sides = zip(match.players, scores, strict=True)
    return [(entries[player], score, player == match.earned_by) for player, score in sides]


def _round(tournament: Tournament, pairings: list[Pairing], number: int | None) -> dict[str, Any]:
    if tournament.format == Format.ARENA:
        return {"pairings": pairings[: -MAX_ARENA_GAMES - 1 : -1]}
    number = number or next((each.round for each in pairings if not each.result), tournament.round)
    shown = [each for each in pairings if each.round == number]
    return {"pairings": shown, "shown_round": number, "rounds": range(1, tournament.round + 1)}


def _boards(pairings: list[Pairing]) -> list[Game]:
    in_play = [each.game_id for each in pairings if each.game_id and not each.result][:MAX_BOARDS]
    games = Game.objects.running().with_players().in_bulk(in_play)
    for game in games.values():
        game.diagram = game.diagram or Diagram.of(state_cache.state_of(game).position).as_text()
    return [games[game_id] for game_id in in_play if game_id in games]
