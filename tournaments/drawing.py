"""The parts of a tournament's page that are the same for every reader, drawn once for a version."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from threading import Lock
from typing import Any, Literal, NamedTuple, Self, TypeVar

from django.core.paginator import Paginator
from django.db.models import Min
from django.template.loader import render_to_string
from django.utils import timezone, translation

from games.lobby.small_boards import live_board
from games.models import Game
from runtime import timestamps
from tournaments import display, seasons, teams
from tournaments.display import PODIUM_PLACES, Stage, Table
from tournaments.formats.results import Format
from tournaments.formats.schedule import Schedule
from tournaments.models import Entry, Pairing, State, Tournament, schedule_of
from tournaments.versions import Version, version_of

T = TypeVar("T")

MAX_BOARDS = 12
MAX_ARENA_GAMES = 40
MAX_ON_PODIUM = 12
MAX_PROJECTED = 60
ENTRANTS_PAGE_SIZE = 60
# Nicks and bans are no part of a version.
MAX_AGE_MS = 10_000
# A large tournament changes all the time, and its page's socket brings the rest.
_LAG_MS_PER_HUNDRED_PLAYERS = 400

Parts = dict[str, str]
"""Markup, by the name of its section."""

Screen = Literal["results", "projector"]
"""A page for a room of tables, with parts of its own."""
BLANK_FORMS = {"csrf_token": "blank"}
"""The page's script fills in a form's real tokens."""

_latest: dict[str, "Drawing"] = {}
_lock = Lock()


class Selection(NamedTuple):
    """The round, and the page of each long list, that a reader is shown."""

    round: int = 0
    """0 for the one that is being played."""
    page: int = 1
    """Of the standings, or before the start of the players."""
    pairings: int = 1
    bracket: int = 1
    log: int = 1

    @classmethod
    def parse(cls, query: Mapping[str, Any]) -> Self:
        """Ignores whatever is not a small number."""
        asked = {name: query.get(name, "") for name in cls._fields}
        return cls(
            **{name: int(text) for name, text in asked.items() if text.isdecimal() and not text[5:]}
        )


class Leader(NamedTuple):
    entry: Entry
    place: int | None = None
    points: float | None = None


class Drawing:
    """Reads and draws a part when it is first asked for, so the cost follows what is shown."""

    def __init__(self, tournament_id: str, version: Version) -> None:
        self._version, self._made_at = version, timestamps.monotonic_ms()
        self._tournament = Tournament.objects.get(pk=tournament_id)
        self.players = self._tournament.count_players()
        self._lag_ms = self.players // 100 * _LAG_MS_PER_HUNDRED_PLAYERS
        self._lock = Lock()
        self._drawn: dict[tuple[object, ...], str] = {}
        self._entries: dict[int, Entry] = {}
        self._rounds: dict[int, list[Pairing]] = {}

    @classmethod
    def of(cls, tournament_id: str, *, may_lag: bool = False) -> "Drawing":
        """Of the present version. With `may_lag`, a large one's may be two seconds behind."""
        now = timestamps.monotonic_ms()
        with _lock:
            for expired in [pk for pk, each in _latest.items() if now - each._made_at > MAX_AGE_MS]:
                del _latest[expired]
            known = _latest.get(tournament_id)
        if known and may_lag and now - known._made_at < known._lag_ms:
            return known
        version = version_of(tournament_id)
        if known and known._version == version:
            return known
        drawing = cls(tournament_id, version)
        with _lock:
            _latest[tournament_id] = drawing
        return drawing

    def parts(self, selection: Selection) -> Parts:
        """In the active language and time zone."""
        zone, is_held = timezone.get_current_timezone(), self._tournament.is_held(timezone.now())
        with self._lock:
            return {
                "state": self._once(self._state, is_held, zone=zone),
                "podium": self._once(self._podium),
                "bracket": self._once(self._bracket, selection.bracket),
                "standings": self._once(self._standings, selection.page),
                "teams": self._once(self._teams),
                "games": self._once(self._games),
                "pairings": self._once(self._pairings, selection.round, selection.pairings),
                "log": self._once(self._log, selection.log, zone=zone),
            }

    def screen_parts(self, screen: Screen, round_number: int) -> Parts:
        zone, is_held = timezone.get_current_timezone(), self._tournament.is_held(timezone.now())
        with self._lock:
            parts = {
                "state": self._once(self._state, is_held, zone=zone),
                "timer": self._once(self._plain, "paper/timer"),
                "timer_controls": self._once(self._plain, "paper/timer_controls"),
            }
            if screen == "results":
                return parts | {screen: self._once(self._results, round_number)}
            return parts | {screen: self._once(self._projected)}

    def sides(self) -> list[teams.Team]:
        with self._lock:
            return teams.teams_of(self._tournament, self._schedule)

    def board_ids(self) -> list[str]:
        """The games for which the part "games" has slots."""
        with self._lock:
            return [game.pk for game in self._games_in_play]

    def leaders(self) -> list[Leader]:
        """Those on the podium, or else at the top of the only table or of the list of players."""
        with self._lock:
            if self._tournament.state == State.FINISHED:
                return [Leader(entry, entry.place) for entry in self._best]
            tables = self._tables[0] if self._tables else []
            if len(tables) == 1:
                rows = {row.player: row for row in tables[0][1][:PODIUM_PLACES] if row.place}
                entries = self._entries_of(rows).items()
                return [Leader(entry, rows[pk].place, rows[pk].points) for pk, entry in entries]
            ids = self._entrants[0][:PODIUM_PLACES] if self._entrants else []
            return [Leader(entry) for entry in self._entries_of(ids).values()]

    def turned_to(self, entry_id: int, selection: Selection) -> Selection:
        """The selection with each list at the page that has this player."""

        def find(pages: Iterable[Collection[int]]) -> int:
            return next((number for number, ids in enumerate(pages, 1) if entry_id in ids), 1)

        with self._lock:
            rounds = display.pages_of(self._round(selection.round or self._current_round))
            return selection._replace(
                page=find([*map(_in_tables, self._tables)] or self._entrants),
                pairings=find(map(_in_pairings, rounds)),
                bracket=find(map(_in_stages, self._stages[1])),
            )

    def _once(self, draw: Callable[..., str], *arguments: object, zone: object = None) -> str:
        key = draw.__name__, arguments, translation.get_language(), zone
        if key not in self._drawn:
            self._drawn[key] = draw(*arguments)
        return self._drawn[key]

    def _render(self, name: str, **context: object) -> str:
        context["tournament"] = self._tournament
        return render_to_string(f"tournaments/{name}.html", context | BLANK_FORMS)

    def _plain(self, name: str) -> str:
        return self._render(name)

    def _state(self, is_held: bool) -> str:
        return self._render("state", players=self.players, is_held=is_held)

    def _podium(self) -> str:
        if self._tournament.state != State.FINISHED or self._tournament.is_team_match:
            return ""
        return self._render("podium", podium=self._best)

    def _bracket(self, page: int) -> str:
        last, branches = self._stages
        early, pager = _page_of(branches, page)
        entries = self._entries_of(_in_stages([*last, *early]))
        brackets = [display.titled_stages(stages, entries) for stages in (last, early) if stages]
        return self._render("bracket", brackets=brackets, **pager)

    def _standings(self, page: int) -> str:
        if self._tournament.is_team_match:
            return ""
        is_planned = (
            self._tournament.format == Format.LEAGUE and self._tournament.state == State.OPEN
        )
        if is_planned and (divisions := seasons.planned(self._tournament)):
            return self._render("entrants", divisions=divisions)
        if self._tables:
            tables, pager = _page_of(self._tables, page)
            entries = self._entries_of(_in_tables(tables))
            titled = display.titled_tables(self._tournament, self._schedule, tables, entries)
            return self._render("standings", tables=titled, **pager)
        if any(self._stages):
            return ""
        ids, pager = _page_of(self._entrants, page)
        first = (pager["page"] - 1) * ENTRANTS_PAGE_SIZE + 1
        entrants = self._entries_of(ids).values()
        return self._render("entrants", entrants=entrants, first=first, **pager)

    def _teams(self) -> str:
        if not self._tournament.has_teams:
            return ""
        return self._render("teams", **teams.context_of(self._tournament, self._schedule))

    def _results(self, number: int) -> str:
        number = min(number or self._current_round, self._tournament.round)
        return self._render(
            "paper/results",
            pairings=self._with_entries(self._round(number)),
            round=number,
            rounds=range(1, self._tournament.round + 1),
            missing=self._tournament.pairings.filter(result="").count(),
        )

    def _projected(self) -> str:
        """The round while it is played, and otherwise the standings, or before them the players."""
        tournament = self._tournament
        in_play = tournament.state == State.RUNNING and tournament.format != Format.ARENA
        if in_play and tournament.pairings.filter(result="").exists():
            pairings = self._with_entries(self._round(self._current_round))
            return self._render("projected", pairings=pairings)
        if tournament.is_team_match:
            return self._teams()
        rows = self._schedule.standings()[:MAX_PROJECTED] if self._schedule.seeds else []
        ids = [row.player for row in rows] or [*(self._entrants or [[]])[0]]
        by_player = {row.player: row for row in rows}
        lines = [(entry, by_player.get(pk)) for pk, entry in self._entries_of(ids).items()]
        return self._render("projected", lines=lines)

    def _games(self) -> str:
        return self._render("games", games=self._games_in_play)

    def _pairings(self, number: int, page: int) -> str:
        if self._tournament.format == Format.ARENA:
            latest = self._tournament.pairings.order_by("-round", "-pk")[:MAX_ARENA_GAMES]
            return self._render("pairings", pairings=self._with_entries(latest))
        number = number or self._current_round
        shown, pager = _page_of(display.pages_of(self._round(number)), page)
        rounds = range(1, self._tournament.round + 1)
        return self._render(
            "pairings", pairings=self._with_entries(shown), round=number, rounds=rounds, **pager
        )

    def _log(self, page: int) -> str:
        log = self._tournament.log.order_by("-pk")
        ids, pager = _page_of(display.pages_of(list(log.values_list("pk", flat=True))), page)
        people = "actor", "subject", "entry__user", "pairing__blue__user", "pairing__red__user"
        return self._render("log", log=log.filter(pk__in=ids).select_related(*people), **pager)

    @cached_property
    def _best(self) -> list[Entry]:
        best = self._tournament.entries.filter(place__lte=PODIUM_PLACES).select_related("user")
        if self._tournament.format == Format.LEAGUE:
            best = best.filter(group=0)
        return list(best.order_by("place", "pk")[:MAX_ON_PODIUM])

    @cached_property
    def _schedule(self) -> Schedule:
        return schedule_of(self._tournament)

    @cached_property
    def _tables(self) -> list[list[Table]]:
        return display.table_pages(self._schedule)

    @cached_property
    def _stages(self) -> tuple[list[Stage], list[list[Stage]]]:
        return display.bracket_pages(self._schedule)

    @cached_property
    def _entrants(self) -> list[Sequence[int]]:
        playing = self._tournament.entries.filter(status__in=Entry.PLAYING)
        ids = list(playing.order_by("-rating", "pk").values_list("pk", flat=True))
        return display.pages_of(ids, ENTRANTS_PAGE_SIZE)

    @cached_property
    def _games_in_play(self) -> list[Game]:
        started = self._tournament.pairings.filter(result="", game__isnull=False)
        started = started.filter(blue__pupil_number=None, red__pupil_number=None)
        ids = list(started.order_by("pk").values_list("game", flat=True)[:MAX_BOARDS])
        games = Game.objects.running().with_players().in_bulk(ids)
        return [games[pk] for pk in ids if pk in games]

    @cached_property
    def _current_round(self) -> int:
        undecided = self._tournament.pairings.filter(result="")
        return undecided.aggregate(first=Min("round"))["first"] or self._tournament.round

    def _round(self, number: int) -> list[Pairing]:
        if number not in self._rounds:
            pairings = self._tournament.pairings.filter(round=number).by_table()
            self._rounds[number] = list(
                pairings.only("tournament", "blue", "red", "table", "game", "result")
            )
        return self._rounds[number]

    def _with_entries(
        self, pairings: Collection[Pairing]
    ) -> list[tuple[Pairing, Entry | None, Entry | None]]:
        entries = self._entries_of(_in_pairings(pairings))
        return [
            (each, entries.get(each.blue_id), entries.get(each.red_id or 0)) for each in pairings
        ]

    def _entries_of(self, ids: Collection[int]) -> dict[int, Entry]:
        """In that order, without any that an undone start has deleted since."""
        missing = set(ids) - self._entries.keys()
        self._entries |= Entry.objects.select_related("user").in_bulk(missing)
        return {pk: self._entries[pk] for pk in ids if pk in self._entries}


def boards(game_ids: Collection[str]) -> tuple[dict[str, int], Parts]:
    """Each game's seq, and the markup for its slot. A position is drawn once, for the lobby too."""
    games = Game.objects.filter(pk__in=game_ids)
    drawn = {f"board:{game.pk}": live_board(game, game.seq, is_lead=False) for game in games}
    return {game.pk: game.seq for game in games}, drawn


def _page_of(pages: Sequence[Sequence[T]], number: int) -> tuple[list[T], dict[str, Any]]:
    """The nearest page that there is, and the context of `pager.html`."""
    paginator = Paginator(pages, 1)
    page = paginator.get_page(number or 1)
    numbers = paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1)
    return [*page[0]] if page else [], {"page": page.number, "pages": list(numbers)}


def _in_tables(tables: Iterable[Table]) -> list[int]:
    return [row.player for _number, rows in tables for row in rows]


def _in_stages(stages: Iterable[Stage]) -> list[int]:
    return [player for _size, matches in stages for match in matches for player in match.players]


def _in_pairings(pairings: Iterable[Pairing]) -> list[int]:
    return [pk for each in pairings for pk in (each.blue_id, each.red_id) if pk]
