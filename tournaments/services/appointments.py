"""Rounds in which each pair agrees on a time, and the deadline for those who have not played."""

from collections.abc import Iterable, Mapping, Set
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from accounts import rate_limits
from accounts.models import Relationship, User
from games.chat.models import Line
from tournaments import inbox
from tournaments.formats.results import Result
from tournaments.models import Entry, Pairing, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import results

PUNCTUAL_WITHIN = timedelta(minutes=30)
"""Whoever is there this soon after the agreed time has kept it. Later, the game still starts."""
MAX_REMINDER = timedelta(days=1)
TIME_TO_ANSWER = timedelta(hours=6)
"""A proposal that is made nearer to the deadline wins nothing by going unanswered."""


def pairing_ids_in(rooms: Iterable[str]) -> list[int]:
    return [int(room.removeprefix("pair-")) for room in rooms if room.startswith("pair-")]


def open_round(tournament: Tournament, pairings: list[Pairing], now: datetime) -> None:
    set_deadline(tournament, now + timedelta(days=tournament.round_days), now)
    for pairing in pairings:
        if not pairing.result:
            inbox.tell_pair(pairing, inbox.APPOINTMENT, "arrange", tournament.deadline)


def set_deadline(tournament: Tournament, deadline: datetime, now: datetime) -> None:
    tournament.deadline = deadline
    tournament.remind_at = deadline - min(MAX_REMINDER, (deadline - now) / 4)
    tournament.save()


def apply_deadline(tournament: Tournament, now: datetime) -> None:
    """Reminds the pairs who have not begun, and at the deadline decides their games."""
    unstarted = tournament.pairings.filter(result="", game=None)
    if tournament.deadline and tournament.deadline <= now:
        for pairing in unstarted.select_for_update():
            results.record(pairing, _forfeit_of(pairing, tournament.deadline), now)
    elif tournament.remind_at and tournament.remind_at <= now:
        for pairing in unstarted:
            inbox.tell_pair(pairing, inbox.DEADLINE, "deadline", tournament.deadline)
        tournament.remind_at = None
        tournament.save()


@transaction.atomic
def propose(pairing_id: int, player: User, time: datetime | None, now: datetime) -> None:
    """Proposes a time, or with None to play at once, in place of any earlier one."""
    pairing, entry = _lock(pairing_id, player)
    if time and time < now:
        raise TournamentRefusal("time-has-passed")
    if (time or now) > (pairing.tournament.deadline or now):
        raise TournamentRefusal("after-deadline")
    rate_limits.hit("invitations", str(player.pk))
    pairing.proposed_time, pairing.proposer = (time or now).replace(microsecond=0), entry
    pairing.proposed_at, pairing.is_agreed = now, False
    pairing.save()
    inbox.tell_pair(pairing, inbox.APPOINTMENT, "proposed", pairing.proposed_time, by=entry)


@transaction.atomic
def accept(pairing_id: int, player: User, time: datetime | None, now: datetime) -> None:
    """Accepts the opponent's proposal, if it is still for the time that the player saw."""
    pairing, entry = _lock(pairing_id, player)
    if time is None or time != pairing.proposed_time or pairing.proposer == entry:
        raise TournamentRefusal("proposal-changed")
    if not pairing.is_agreed:
        if time + PUNCTUAL_WITHIN < now:
            raise TournamentRefusal("time-has-passed")
        pairing.is_agreed, pairing.blue_came, pairing.red_came = True, False, False
        pairing.save()
        inbox.tell_pair(pairing, inbox.APPOINTMENT, "agreed", time, by=entry)


def both_have_come(
    unstarted: QuerySet[Pairing], now: datetime, presence: Mapping[str, Set[int]]
) -> list[int]:
    """Notes who is on time, and returns the pairings that are due and have both players there."""
    due = unstarted.filter(pk__in=pairing_ids_in(presence), is_agreed=True, proposed_time__lte=now)
    ready = []
    for pairing in due.select_related("blue", "red"):
        here = [entry.user_id in presence[pairing.room] for entry in pairing.entries]
        came = {
            name: True
            for name, is_here in zip(("blue_came", "red_came"), here, strict=True)
            if is_here and not getattr(pairing, name)
        }
        if came:
            due.filter(pk=pairing.pk, proposed_time__gte=now - PUNCTUAL_WITHIN).update(**came)
        if all(here):
            ready.append(pairing.pk)
    return ready


def on_line_stored(line: Line, **signal: object) -> None:
    for pairing in Pairing.objects.filter(pk__in=pairing_ids_in([line.room]), result="", game=None):
        readers = [entry.user_id for entry in pairing.entries]
        blocks = Relationship.objects.filter(
            owner__in=readers, other=line.author_id, kind=Relationship.Kind.BLOCKS
        )
        if not blocks.exists():
            inbox.tell_pair(
                pairing, inbox.NEWS, "wrote", by=pairing.entry_of(line.author_id), key=line.command
            )


def _lock(pairing_id: int, player: User) -> tuple[Pairing, Entry]:
    pairing = Pairing.objects.select_for_update().get(pk=pairing_id)
    if (entry := pairing.entry_of(player.pk)) is None:
        raise TournamentRefusal("not-paired")
    if pairing.result or pairing.game_id or pairing.tournament.state != State.RUNNING:
        raise TournamentRefusal("already-settled")
    return pairing, entry


def _forfeit_of(pairing: Pairing, deadline: datetime) -> Result:
    """Whoever alone kept the last agreed time wins, or else whoever's proposal went unanswered."""
    if pairing.is_agreed or pairing.blue_came != pairing.red_came:
        return Result.by_forfeit(pairing.blue_came, pairing.red_came)
    is_in_time = (pairing.proposed_at or deadline) + TIME_TO_ANSWER <= deadline
    return Result.by_forfeit(*(is_in_time and each == pairing.proposer for each in pairing.entries))
