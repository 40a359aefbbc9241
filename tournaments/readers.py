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
from accounts.models import User
from accounts.nicks import marked
from tournaments.forms import ProposalForm
from tournaments.models import PUNCTUAL_WITHIN, Entry, Pace, Pairing, State, Tournament
from tournaments.services import other_games

# The page's script fills in a form's real tokens.
_BLANK_FORMS = {"csrf_token": "blank"}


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


class OwnPairing(NamedTuple):
    pk: int
    nicks: tuple[str | None, ...]
    game_id: str | None
    result: str
    is_waiting: bool
    proposed_time: datetime | None
    is_agreed: bool
    is_own_proposal: bool
    lapses_at: datetime | None
    """None unless the proposal can be accepted now."""

    def __str__(self) -> str:
        return " – ".join(nick or _("(deleted account)") for nick in self.nicks)


class Own(NamedTuple):
    phase: Phase
    is_visitor: bool
    is_guest: bool
    is_organiser: bool
    requests: int
    """How many ask to join, if the reader could let them in."""
    status: str | None
    is_seeded: bool
    pairings: tuple[OwnPairing, ...]
    other_game_id: str | None
    """The game whose end an arena waits for."""


class Readers:
    """Reads what concerns these users, with the same few queries for any number of them."""

    def __init__(self, tournament: Tournament, user_ids: Collection[int]) -> None:
        self._tournament, self._now = tournament, timezone.now()
        self.phase = phase_of(tournament, self._now)
        users = User.objects.filter(pk__in=user_ids)
        self._guests = set(users.filter(is_guest=True).values_list("pk", flat=True))
        self._organisers = set(tournament.organisers.values_list("pk", flat=True))
        asking = tournament.entries.filter(status=Entry.Status.REQUESTED)
        self._requests = 0 if self._organisers.isdisjoint(user_ids) else asking.count()
        entries = tournament.entries.filter(user__in=user_ids).values_list("user", "status", "seed")
        self._entries: dict[int | None, tuple[str | None, int | None]] = {
            user_id: (status, seed) for user_id, status, seed in entries
        }
        is_playing = self._entries and tournament.state == State.RUNNING
        self._pairings = self._undecided(user_ids) if is_playing else {}
        self._other_games: dict[int | None, str] = {}
        if tournament.is_pairing_arena and (idle := self._entries.keys() - self._pairings.keys()):
            busy = other_games.busy_user_ids().filter(user__in=idle)
            self._other_games = dict(busy.values_list("user", "game"))

    def own(self, user_id: int | None) -> Own:
        status, seed = self._entries.get(user_id, (None, None))
        is_organiser = user_id in self._organisers
        return Own(
            self.phase,
            is_visitor=user_id is None,
            is_guest=user_id in self._guests,
            is_organiser=is_organiser,
            requests=self._requests if is_organiser else 0,
            status=status,
            is_seeded=seed is not None,
            pairings=tuple(self._pairings.get(user_id, ())),
            other_game_id=self._other_games.get(user_id),
        )

    def _undecided(self, user_ids: Collection[int]) -> dict[int | None, list[OwnPairing]]:
        own = undecided_of(self._tournament, user_ids)
        if self.phase.pace == Pace.LIVE and not self.phase.is_held:
            # The others begin within a moment, and their players then leave the page.
            own = own.exclude(game=None, waiting_since=None)
        return pairings_by_user(own, self._now)


def undecided_of(tournament: Tournament, user_ids: Collection[int]) -> QuerySet[Pairing]:
    # By user and not by entry, whose index would lead through all the games that they have played.
    is_own = Q(blue__user__in=user_ids) | Q(red__user__in=user_ids)
    return tournament.pairings.filter(is_own, result="")


def phase_of(tournament: Tournament, now: datetime) -> Phase:
    following = Tournament.objects.accessible_to(None).filter(previous=tournament)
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
    )


def pairings_by_user(
    pairings: QuerySet[Pairing], now: datetime
) -> dict[int | None, list[OwnPairing]]:
    """Each pairing as each of its two players sees it, in the order of rounds."""
    rows = pairings.values_list(
        *("round", "pk", "game", "result"),
        *("waiting_since", "proposed_time", "is_agreed", "proposer"),
        *("blue", "blue__user", "blue__user__nick", "blue__user__is_bot"),
        *("red", "red__user", "red__user__nick", "red__user__is_bot"),
    )
    found: defaultdict[int | None, list[OwnPairing]] = defaultdict(list)
    # Sorted here, or SQLite would read all of an arena's games in the order of its index.
    for row in sorted(rows):
        _round, pk, game_id, result, waiting_since, time, is_agreed, proposer, *players = row
        sides = players[:4], players[4:]
        nicks = tuple(nick and marked(nick, is_bot) for *_ids, nick, is_bot in sides)
        is_open = time and not is_agreed and now <= time + PUNCTUAL_WITHIN
        lapses_at = time + PUNCTUAL_WITHIN if is_open else None
        shared = pk, nicks, game_id, result, waiting_since is not None, time, is_agreed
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
    return render_to_string(f"tournaments/{name}.html", context | forms | _BLANK_FORMS)
