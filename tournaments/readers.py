"""What a tournament's page, or a pair's, shows to one reader alone.

It is read as plain values, which are their markup's key. So only a change to a reader's own
values costs a rendering.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.forms import GuestForm
from accounts.models import Club, Membership, User
from accounts.models.club import Role
from accounts.nicks import marked
from tournaments.drawing import BLANK_FORMS
from tournaments.forms.managing import ProposalForm
from tournaments.models import PUNCTUAL_WITHIN, Entry, Pace, Pairing, State, Tournament
from tournaments.models.entry import pupil_label
from tournaments.services import other_games


class Phase(NamedTuple):
    """What of the tournament decides which notes and buttons a reader gets."""

    pk: str
    format: str
    pace: str
    state: str
    deadline: datetime | None
    is_over: bool
    is_held: bool
    is_in_break: bool
    takes_entries: bool
    allows_guests: bool
    has_code: bool
    next_id: str | None
    ranks_clubs: bool
    is_challenge: bool
    round: int


class _Side(NamedTuple):
    """Columns of an entry, which name it as `Entry` does."""

    pk: int
    user: int | None
    user__nick: str | None
    user__is_bot: bool
    name: str
    pupil_number: int | None

    def __str__(self) -> str:
        if self.pupil_number:
            return pupil_label(self.pupil_number)
        if self.user__nick:
            return marked(self.user__nick, self.user__is_bot)
        return self.name or _("(deleted account)")


class OwnPairing(NamedTuple):
    pk: int
    sides: tuple[_Side, _Side]
    table: int | None
    game_id: str | None
    result: str
    is_waiting: bool
    proposed_time: datetime | None
    is_agreed: bool
    is_own_proposal: bool
    lapses_at: datetime | None
    """None unless the proposal can be accepted now."""

    def __str__(self) -> str:
        return " – ".join(map(str, self.sides))


class OwnEntry(NamedTuple):
    pk: int
    status: str
    seed: int | None
    is_unconfirmed: bool
    pupil_number: int | None
    club: str | None


class Affiliation(NamedTuple):
    """What a reader's clubs let them do."""

    belongs: bool = False
    """To the tournament's club, or to one of a match's two."""
    choices: tuple[tuple[str, str], ...] = ()
    """The ids and names of the clubs that they could play for."""
    picks_players: bool = False
    is_challenged: bool = False


class Own(NamedTuple):
    phase: Phase
    is_visitor: bool
    is_guest: bool
    is_pupil: bool
    is_organiser: bool
    is_shut_out: bool
    """It is only for a club that the reader is not in."""
    affiliation: Affiliation
    requests: int
    """How many ask to join, if the reader could let them in."""
    entry: OwnEntry | None
    pairings: tuple[OwnPairing, ...]
    other_game_id: str | None
    """The game whose end an arena waits for."""

    @property
    def status(self) -> str | None:
        return self.entry.status if self.entry else None

    @property
    def label(self) -> str:
        """What a pupil is called here, if not by their nick."""
        number = self.entry and self.entry.pupil_number
        return pupil_label(number) if number else ""

    @property
    def marker(self) -> str:
        """A numbered pupil's `Entry.marker`."""
        return f"e{self.entry.pk}" if self.entry and self.label else ""

    @property
    def hidden_parts(self) -> dict[str, str]:
        """Outside their class, a pupil watches no game."""
        return {"games": ""} if self.is_pupil and self.label else {}


class Readers:
    """Reads what concerns these users, with the same few queries for any number of them."""

    def __init__(self, tournament: Tournament, user_ids: Collection[int]) -> None:
        self._tournament, self._now = tournament, timezone.now()
        self.phase = phase_of(tournament, self._now)
        users = User.objects.filter(pk__in=user_ids)
        kinds = list(users.values_list("pk", "is_guest", "classroom"))
        self._guests = {pk for pk, is_guest, _classroom in kinds if is_guest}
        self._pupils = {pk for pk, _is_guest, classroom in kinds if classroom}
        self._organisers = tournament.organiser_ids()
        self._affiliations = _affiliations(tournament, user_ids)
        asking = tournament.entries.filter(status=Entry.Status.REQUESTED)
        self._requests = 0 if self._organisers.isdisjoint(user_ids) else asking.count()
        rows = tournament.entries.filter(user__in=user_ids).values_list("user", *OwnEntry._fields)
        self._entries: dict[int | None, OwnEntry] = {row[0]: OwnEntry(*row[1:]) for row in rows}
        is_playing = self._entries and tournament.state == State.RUNNING
        self._pairings = self._undecided(user_ids) if is_playing else {}
        self._other_games: dict[int | None, str] = {}
        if tournament.is_pairing_arena and (idle := self._entries.keys() - self._pairings.keys()):
            busy = other_games.busy_user_ids().filter(user__in=idle)
            self._other_games = dict(busy.values_list("user", "game"))

    def own(self, user_id: int | None) -> Own:
        affiliation = self._affiliations.get(user_id, Affiliation())
        is_organiser = user_id in self._organisers
        return Own(
            self.phase,
            is_visitor=user_id is None,
            is_guest=user_id in self._guests,
            is_pupil=user_id in self._pupils,
            is_organiser=is_organiser,
            is_shut_out=self._tournament.is_for_club and not affiliation.belongs,
            affiliation=affiliation,
            requests=self._requests if is_organiser else 0,
            entry=self._entries.get(user_id),
            pairings=tuple(self._pairings.get(user_id, ())),
            other_game_id=self._other_games.get(user_id),
        )

    def _undecided(self, user_ids: Collection[int]) -> dict[int | None, list[OwnPairing]]:
        own = undecided_of(self._tournament, user_ids)
        if self.phase.pace == Pace.LIVE and not self.phase.is_held:
            # The others begin within a moment, and their players then leave the page.
            own = own.exclude(game=None, waiting_since=None)
        return pairings_by_user(own, self._now)


def _affiliations(
    tournament: Tournament, user_ids: Collection[int]
) -> dict[int | None, Affiliation]:
    held: defaultdict[int, dict[Club, bool]] = defaultdict(dict)
    memberships = Membership.objects.current().filter(user__in=user_ids).select_related("club")
    for each in memberships.order_by("club__name"):
        held[each.user_id][each.club] = each.role == Role.LEADER
    entered = tournament.entries.exclude(club=None).values_list("club", flat=True)
    playing = set(entered) if held and not tournament.takes_entries else set()
    return {user_id: _affiliation(tournament, clubs, playing) for user_id, clubs in held.items()}


def _affiliation(tournament: Tournament, leads: dict[Club, bool], playing: set[str]) -> Affiliation:
    """`leads` says whether the reader leads each of their clubs. `playing` has clubs' ids."""
    sides, led = [each for each in leads if each in tournament.sides], [*filter(leads.get, leads)]
    ranked = [each for each in leads if tournament.team_size and not each.is_class]
    return Affiliation(
        belongs=bool(sides),
        choices=tuple(
            (each.pk, each.name) for each in (sides if tournament.is_team_match else ranked)
        ),
        picks_players=any(
            tournament.takes_lineup_of(each) and (tournament.takes_entries or each.pk in playing)
            for each in led
        ),
        is_challenged=tournament.is_challenge and tournament.rival in led,
    )


def undecided_of(tournament: Tournament, user_ids: Collection[int]) -> QuerySet[Pairing]:
    # By user and not by entry, whose index would lead through all the games that they have played.
    is_own = Q(blue__user__in=user_ids) | Q(red__user__in=user_ids)
    return tournament.pairings.filter(is_own, result="")


def phase_of(tournament: Tournament, now: datetime) -> Phase:
    following = Tournament.objects.filter(previous=tournament, is_taken_down=False)
    return Phase(
        tournament.pk,
        tournament.format,
        tournament.pace,
        tournament.state,
        tournament.deadline,
        is_over=tournament.is_over,
        is_held=tournament.is_held(now),
        is_in_break=tournament.state == State.RUNNING and tournament.next_round_at is not None,
        takes_entries=tournament.takes_entries,
        allows_guests=tournament.allows_guests,
        has_code=bool(tournament.entry_code),
        next_id=following.values_list("pk", flat=True).first(),
        ranks_clubs=tournament.team_size is not None,
        is_challenge=tournament.is_challenge,
        round=tournament.round,
    )


def pairings_by_user(
    pairings: QuerySet[Pairing], now: datetime
) -> dict[int | None, list[OwnPairing]]:
    """Each pairing as each of its two players sees it, in the order of rounds."""
    rows = pairings.values_list(
        *("round", "pk", "table", "game", "result"),
        *("waiting_since", "proposed_time", "is_agreed", "proposer"),
        *(f"{colour}__{column}" for colour in ("blue", "red") for column in _Side._fields),
    )
    found: defaultdict[int | None, list[OwnPairing]] = defaultdict(list)
    # Sorted here, or SQLite would read all of an arena's games in the order of its index.
    for row in sorted(rows):
        _round, pk, table, game_id, result, since, time, is_agreed, proposer, *players = row
        half = len(_Side._fields)
        sides = _Side(*players[:half]), _Side(*players[half:])
        is_open = time and not is_agreed and now <= time + PUNCTUAL_WITHIN
        lapses_at = time + PUNCTUAL_WITHIN if is_open else None
        shared = pk, sides, table, game_id, result, since is not None, time, is_agreed
        for entry_id, user_id, *_name in sides:
            if user_id:
                found[user_id].append(OwnPairing(*shared, proposer == entry_id, lapses_at))
    return dict(found)


def own_part(own: Own, code: str) -> str:
    """In the active language and time zone. `code` is the entry code of the page's address."""
    return _render("own", *_locale(), own=own, code=code)


def appointment_parts(phase: Phase, pairing: OwnPairing) -> dict[str, str]:
    return {
        name: _render(name, *_locale(), phase=phase, appointment=pairing)
        for name in ("appointment", "proposal")
    }


def _locale() -> tuple[str | None, str]:
    return translation.get_language(), timezone.get_current_timezone_name()


@lru_cache(maxsize=4096)
def _render(name: str, language: str | None, zone: str, **context: object) -> str:
    forms = {"guest_form": GuestForm(), "form": ProposalForm()}
    return render_to_string(f"tournaments/{name}.html", context | forms | BLANK_FORMS)
