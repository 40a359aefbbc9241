"""How an organiser takes back a withdrawal, a result, a draw or a cancellation."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import rate_limits
from accounts.models import User
from tournaments import notifications
from tournaments.formats.results import Format, Result
from tournaments.models import Entry, Pace, Pairing, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import draws, entries, interruptions, lifecycle, results


@transaction.atomic
def reinstate(tournament_id: str, organiser: User, entry_id: int, now: datetime) -> None:
    """Takes back a player who has left, or was withdrawn or removed."""
    tournament = _lock(tournament_id, organiser)
    entry = entries.find(tournament, entry_id)
    if not entry.is_gone:
        return
    user = User.objects.select_for_update(no_key=True).filter(pk=entry.user_id or 0).first()
    if not (entry.name or (user and not user.is_banned)):
        raise TournamentRefusal("cannot-return")
    entries.check_own_side(tournament, entry, organiser)
    if not entries.belongs(tournament, entry):
        raise TournamentRefusal("left-the-club")
    if entry.is_pupil and entry.status == Entry.Status.WITHDRAWN and tournament.hides_pupils:
        raise TournamentRefusal("teacher-decides")
    if user and user.is_bot and not tournament.allows_bots:
        raise TournamentRefusal("no-bots")
    if entry.seed is None:
        if not tournament.takes_entries:
            raise TournamentRefusal("entries-closed")
        entries.check_room(tournament, entry.side)
    rate_limits.hit("invitations", str(organiser.pk))
    entry.reinstated_at = now
    entries.admit(tournament, entry)
    tournament.log.create(kind="reinstated", actor=organiser, **entry.log_subject)
    notifications.tell(tournament, [entry.user_id], "reinstated", key=now)
    if tournament.state == State.FINISHED:
        lifecycle.store_places(tournament)
    elif walkovers := list(_walkovers_against(tournament, entry, now)):
        draws.reopen(tournament, walkovers, now)


@transaction.atomic
def replay(tournament_id: str, organiser: User, pairing_id: int, now: datetime) -> None:
    """Clears a result, or aborts a game in play, so that the pair gets a new game."""
    tournament = _lock(tournament_id, organiser)
    pairing = tournament.pairings.exclude(red=None).filter(pk=pairing_id).first()
    if pairing is None or any(entry.is_gone for entry in pairing.entries):
        raise TournamentRefusal("not-playing")
    # Nobody is taken out of a tournament that is over, so such a player does not count as gone.
    if not all(can_return(tournament, entry) for entry in pairing.entries):
        raise TournamentRefusal("cannot-return")
    if tournament.format == Format.ARENA:
        raise TournamentRefusal("no-rounds")
    if not (pairing.result or pairing.game_id):
        raise TournamentRefusal("no-result")
    if not pairing.result and pairing.entry_of(organiser.pk):
        raise TournamentRefusal("own-game")
    later = tournament.pairings.filter(stage__gt=0, round__gt=pairing.round)
    if later.begun().exists():
        raise TournamentRefusal("bracket-moved-on")
    rate_limits.hit("invitations", str(organiser.pk))
    lifecycle.reopen(tournament)
    draws.take_back(tournament, later, now)
    draws.call_off_games(tournament.pairings.filter(pk=pairing.pk, result=""), now)
    kind, data = "replayed" if pairing.result else "restarted", {"before": pairing.result}
    tournament.log.create(kind=kind, actor=organiser, pairing=pairing, data=data)
    draws.reopen(tournament, [pairing], now)


@transaction.atomic
def undo_draw(tournament_id: str, organiser: User, round_number: int, now: datetime) -> None:
    """Takes back the latest round, and with the first one the start.

    The round is named, so that a second press does not undo the one before it.
    """
    tournament = _lock(tournament_id, organiser)
    if tournament.format == Format.ARENA:
        raise TournamentRefusal("no-rounds")
    if not round_number or round_number != tournament.round:
        raise TournamentRefusal("round-changed")
    rate_limits.hit("invitations", str(organiser.pk))
    lifecycle.reopen(tournament)
    draws.take_back(tournament, draws.latest(tournament), now)
    results.excuse_no_shows(tournament, organiser)
    tournament.deadline = tournament.remind_at = tournament.next_round_at = None
    if tournament.round:
        draws.hold(tournament, now)
        tournament.log.create(kind="undrawn", actor=organiser, data={"round": round_number})
    else:
        lifecycle.undo_start(tournament, organiser)


@transaction.atomic
def restore(tournament_id: str, organiser: User, now: datetime) -> None:
    """Takes back a cancellation. The time since then counts against nobody."""
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser, even_if_over=True)
    if tournament.state != State.CANCELLED:
        return
    if not tournament.can_be_restored:
        raise TournamentRefusal("event-over")
    rate_limits.hit("invitations", str(organiser.pk))
    cancelled_at = min(tournament.ended_at or now, now)
    lifecycle.reopen(tournament)
    if not (tournament.deadline or tournament.entries.exclude(seed=None).exists()):
        tournament.state = State.OPEN
        if tournament.starts_at and tournament.starts_at <= now:
            tournament.starts_at = None
    elif tournament.pace == Pace.LIVE and tournament.format != Format.ARENA:
        draws.hold(tournament, now)
    else:
        interruptions.extend_deadline(tournament, cancelled_at, now)
    tournament.save()
    tournament.log.create(kind="restored", actor=organiser)
    notifications.tell_players(tournament, "restored")


def can_return(tournament: Tournament, entry: Entry) -> bool:
    has_a_way_in = entry.seed is not None or tournament.takes_entries
    return has_a_way_in and bool(entry.name or (entry.user and not entry.user.is_banned))


def can_undo_draw(tournament: Tournament) -> bool:
    has_draw = tournament.round > 0 and tournament.format != Format.ARENA
    latest = draws.latest(tournament)
    return has_draw and not (latest.filter(game__moves__gt=0) | latest.played_on_paper()).exists()


def _lock(tournament_id: str, organiser: User) -> Tournament:
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser, even_if_over=True)
    if tournament.state == State.CANCELLED:
        raise TournamentRefusal("event-over")
    return tournament


def _walkovers_against(tournament: Tournament, entry: Entry, now: datetime) -> QuerySet[Pairing]:
    """The present draw's games that the player's being out decided, and that can still be played.

    None of a live tournament, since an opponent who was given the point may have gone for a while.
    """
    is_closed = tournament.pace == Pace.APPOINTMENT and (tournament.deadline or now) <= now
    if is_closed or tournament.pace == Pace.LIVE:
        return Pairing.objects.none()
    forfeits = Result.BLUE_BY_FORFEIT, Result.RED_BY_FORFEIT, Result.BOTH_FORFEIT
    own = draws.latest(tournament).filter(Q(blue=entry) | Q(red=entry), result__in=forfeits)
    corrected = tournament.log.filter(kind="corrected", pairing__isnull=False).values("pairing")
    gone = Q(blue__status__in=Entry.GONE) | Q(red__status__in=Entry.GONE)
    return own.filter(game=None, red__isnull=False).exclude(gone).exclude(pk__in=corrected)
