"""Rounds in which each pair agrees on a time, and the deadline for those who have not played."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet

from accounts import rate_limits
from accounts.models import Relationship, User
from chat.models import Line
from tournaments import notifications
from tournaments.formats.results import Result
from tournaments.models import PUNCTUAL_WITHIN, Entry, Pairing, State, Tournament
from tournaments.presence import Presence
from tournaments.refusals import TournamentRefusal
from tournaments.services import results

MAX_REMINDER = timedelta(days=1)
TIME_TO_ANSWER = timedelta(hours=6)
"""A proposal for a sooner time wins nothing by going unanswered."""
MIN_TIME_TO_ARRANGE = timedelta(days=1)
"""For a pair that has to begin again through no fault of its own."""
FORFEITS_AT_ONCE = 20
"""Moves may wait for their transaction. The tournament stays due until all are decided."""


def pairing_ids_in(rooms: Iterable[str]) -> list[int]:
    return [int(room.removeprefix("pair-")) for room in rooms if room.startswith("pair-")]


def open_round(tournament: Tournament, pairings: list[Pairing], now: datetime) -> None:
    set_deadline(tournament, now + timedelta(days=tournament.round_days), now)
    _ask_to_arrange(tournament, pairings)


def add_to_round(tournament: Tournament, pairings: list[Pairing], now: datetime) -> None:
    """Gives late pairings the round's deadline, and moves it if that leaves too little time."""
    if (tournament.deadline or now) < now + MIN_TIME_TO_ARRANGE:
        deadline = now + timedelta(days=tournament.round_days)
        set_deadline(tournament, deadline, now)
        tournament.log.create(kind="moved", data={"moment": deadline.isoformat()})
    _ask_to_arrange(tournament, pairings)


def set_deadline(tournament: Tournament, deadline: datetime, now: datetime) -> None:
    """Also calls off the times that lie beyond it."""
    tournament.deadline = deadline
    tournament.remind_at = deadline - min(MAX_REMINDER, (deadline - now) / 4)
    tournament.save()
    _call_off(tournament.pairings.unstarted().filter(proposed_time__gt=deadline), deadline)


def give_time_back(tournament: Tournament, began: datetime, ended: datetime) -> datetime | None:
    """Makes up for a time in which nobody could come or answer. Returns the new deadline."""
    unstarted = tournament.pairings.unstarted()
    if tournament.deadline is None or not unstarted.exists():
        return None
    deadline = tournament.deadline + (ended - began)
    missed = unstarted.filter(proposed_time__range=(began - PUNCTUAL_WITHIN, ended))
    if missed.exists():
        deadline = max(deadline, ended + MIN_TIME_TO_ARRANGE)
    set_deadline(tournament, deadline, ended)
    _call_off(missed, deadline)
    unanswered = unstarted.filter(is_agreed=False, proposed_at__lte=began, proposed_time__gt=ended)
    unanswered.update(proposed_at=F("proposed_at") + (ended - began))
    return deadline


def forget_time(pairing: Pairing) -> None:
    """Saves the pairing with no proposal, agreement or claim."""
    pairing.proposed_time = pairing.proposed_at = pairing.waiting_since = None
    pairing.proposer = pairing.claimant = None
    pairing.is_agreed = pairing.blue_came = pairing.red_came = False
    pairing.save()


def apply_deadline(tournament: Tournament, now: datetime) -> None:
    """Reminds the pairs who have not begun, and at the deadline decides their games."""
    unstarted = tournament.pairings.unstarted()
    if tournament.deadline and tournament.deadline <= now:
        # A time that was agreed for the last minutes can be kept as late as any other.
        may_yet_begin = Q(is_agreed=True, proposed_time__gt=now - PUNCTUAL_WITHIN) | Q(
            waiting_since__gt=now - PUNCTUAL_WITHIN
        )
        for pairing in unstarted.exclude(may_yet_begin).select_for_update()[:FORFEITS_AT_ONCE]:
            winner = _winner_by_forfeit(pairing, tournament.deadline)
            has_won = (each == winner for each in pairing.entries)
            results.record(pairing, Result.by_forfeit(*has_won), now)
    elif tournament.remind_at and tournament.remind_at <= now:
        notifications.tell_pairs(unstarted.with_entries(), "deadline", tournament.deadline)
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
    # Or a proposal that cannot be answered would be a way out of an agreement, or of a forfeit.
    breaks_agreement = pairing.is_agreed and not (pairing.blue_came or pairing.red_came)
    is_ahead = now < (pairing.proposed_time or now) + PUNCTUAL_WITHIN
    if breaks_agreement and is_ahead:
        pairing.claimant = pairing.opponent_of(entry)
    else:
        pairing.claimant = _winner_by_forfeit(pairing, now)
    pairing.proposed_time, pairing.proposer = (time or now).replace(microsecond=0), entry
    pairing.proposed_at, pairing.is_agreed, pairing.waiting_since = now, False, None
    pairing.save()
    notifications.tell_pairs([pairing], "proposed", pairing.proposed_time, by=entry)


@transaction.atomic
def accept(pairing_id: int, player: User, time: datetime | None, now: datetime) -> None:
    """Accepts the opponent's proposal, if it is still for the time that the player saw."""
    pairing, entry = _lock(pairing_id, player)
    if time is None or time != pairing.proposed_time or pairing.proposer == entry:
        raise TournamentRefusal("proposal-changed")
    if not pairing.is_agreed:
        if not pairing.is_open_to_acceptance(now):
            raise TournamentRefusal("time-has-passed")
        pairing.is_agreed, pairing.blue_came, pairing.red_came = True, False, False
        pairing.claimant = None
        pairing.save()
        notifications.tell_pairs([pairing], "agreed", time, by=entry)


def both_have_come(unstarted: QuerySet[Pairing], now: datetime, presence: Presence) -> list[int]:
    """Notes who is on time, and returns the pairings that are due and have both players there."""
    due = unstarted.filter(pk__in=pairing_ids_in(presence), is_agreed=True, proposed_time__lte=now)
    ready = []
    for pairing in due.select_related("blue", "red"):
        here = [entry.user_id in presence[pairing.room] for entry in pairing.entries]
        on_time = due.filter(pk=pairing.pk, proposed_time__gte=now - PUNCTUAL_WITHIN)
        for column, is_here in zip(("blue_came", "red_came"), here, strict=True):
            if is_here and not getattr(pairing, column):
                on_time.update(**{column: True})
        if all(here):
            ready.append(pairing.pk)
    return ready


def on_line_stored(line: Line, **signal: object) -> None:
    for pairing in Pairing.objects.unstarted().filter(pk__in=pairing_ids_in([line.chat_id])):
        readers = [entry.user_id for entry in pairing.entries]
        blocks = Relationship.objects.filter(
            owner__in=readers, other=line.author_id, kind=Relationship.Kind.BLOCKS
        )
        if not blocks.exists():
            author = pairing.entry_of(line.author_id)
            notifications.tell_pairs([pairing], "wrote", by=author, key=line.command)


def _lock(pairing_id: int, player: User) -> tuple[Pairing, Entry]:
    pairing = Pairing.objects.select_for_update().get(pk=pairing_id)
    if (entry := pairing.entry_of(player.pk)) is None:
        raise TournamentRefusal("not-paired")
    if pairing.result or pairing.game_id or pairing.tournament.state != State.RUNNING:
        raise TournamentRefusal("already-settled")
    return pairing, entry


def _ask_to_arrange(tournament: Tournament, pairings: list[Pairing]) -> None:
    undecided = tournament.pairings.filter(pk__in=[each.pk for each in pairings], result="")
    notifications.tell_pairs(undecided.with_entries(), "arrange", tournament.deadline)


def _call_off(pairings: QuerySet[Pairing], deadline: datetime) -> None:
    locked = list(pairings.select_for_update())
    for pairing in locked:
        forget_time(pairing)
    notifications.tell_pairs(locked, "unagreed", deadline)


def _winner_by_forfeit(pairing: Pairing, moment: datetime) -> Entry | None:
    """Whoever alone kept the last agreed time, or else whoever's fair proposal went unanswered."""
    if pairing.blue_came != pairing.red_came:
        return pairing.blue if pairing.blue_came else pairing.red
    if pairing.is_agreed or not (pairing.proposed_at and pairing.proposed_time):
        return None
    if min(pairing.proposed_time, moment) - pairing.proposed_at >= TIME_TO_ANSWER:
        return pairing.proposer
    return pairing.claimant
