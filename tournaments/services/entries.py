"""Joining, pausing and leaving."""

from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts import rate_limits
from accounts.models import User
from games.ratings.services import ratings_of
from tournaments import changes, notifications
from tournaments.formats.results import Format
from tournaments.models import MAX_PLAYERS, UNFINISHED, Entry, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import lifecycle, results

Status = Entry.Status


@transaction.atomic
def join(tournament_id: str, player: User, code: str = "") -> Entry:
    """Enters a player, or asks the organisers to. It also ends a pause."""
    tournament = lifecycle.lock(tournament_id)
    entry = tournament.entries.filter(user=player).first()
    if entry and entry.status in (Status.ACTIVE, Status.REQUESTED):
        return entry
    if entry and entry.status == Status.REMOVED:
        raise TournamentRefusal("removed")
    # Locked, so that the account cannot become a bot meanwhile.
    player = User.objects.select_for_update(no_key=True).get(pk=player.pk)
    if player.is_bot and not tournament.allows_bots:
        raise TournamentRefusal("no-bots")
    if not tournament.takes_entries:
        raise TournamentRefusal("entries-closed")
    if entry:
        return admit(tournament, entry)
    is_organiser = tournament.is_organised_by(player)
    if player.is_guest and not tournament.allows_guests:
        raise TournamentRefusal("members-only")
    if not (is_organiser or tournament.accepts_code(code)):
        raise TournamentRefusal("wrong-code")
    if not tournament.accepts_rating(rating := rating_of(tournament, player.pk)):
        raise TournamentRefusal("rating-outside", rating=rating)
    check_room(tournament)
    entry = tournament.entries.create(user=player, rating=rating, status=Status.REQUESTED)
    if is_organiser or not tournament.needs_approval:
        return admit(tournament, entry)
    organisers = tournament.organisers.values_list("pk", flat=True)
    notifications.tell(tournament, organisers, "requested", actor_id=player.pk, key=entry.pk)
    return entry


def admit(tournament: Tournament, entry: Entry) -> Entry:
    """Makes an entry active. One that comes late is seeded last. The tournament must be locked."""
    if entry.seed is None and tournament.state == State.RUNNING:
        # The start, at which the limits are checked for the others, has passed.
        entry.rating = rating_of(tournament, entry.user_id or 0)
        if not tournament.accepts_rating(entry.rating):
            raise TournamentRefusal("their-rating-outside", rating=entry.rating)
        entry.seed = (tournament.entries.aggregate(last=Max("seed"))["last"] or 0) + 1
    entry.status = Status.ACTIVE
    entry.save()
    return entry


@transaction.atomic
def pause(tournament_id: str, player: User) -> None:
    arena = Tournament.objects.filter(pk=tournament_id, format=Format.ARENA, state=State.RUNNING)
    player.entries.filter(tournament__in=arena, status=Status.ACTIVE).update(status=Status.PAUSED)
    changes.announce(tournament_id)


@transaction.atomic
def withdraw(tournament_id: str, player: User, now: datetime) -> None:
    tournament = lifecycle.lock(tournament_id)
    if tournament.is_over:
        raise TournamentRefusal("event-over")
    for entry in tournament.entries.filter(user=player).exclude(status__in=Entry.GONE):
        _leave(entry, now)
        # Once, however often the player comes back and leaves again.
        last = tournament.log.filter(subject=player).order_by("pk").last()
        if entry.status != Status.REQUESTED and not (last and last.kind == "left"):
            tournament.log.create(kind="left", subject=player)


def on_player_departed(user: User, **signal: object) -> None:
    now = timezone.now()
    # Read afresh, since the caller's copy may be from before the ban.
    is_banned = User.objects.filter(pk=user.pk, is_banned=True).exists()
    status = Status.REMOVED if is_banned else Status.WITHDRAWN
    unfinished = user.entries.filter(tournament__state__in=UNFINISHED)
    for entry in unfinished.exclude(status__in=(status, Status.REMOVED)):
        _leave(entry, now, status)
    for tournament in user.organised.filter(state=State.OPEN):
        if not tournament.organisers.exclude(pk=user.pk).filter(is_banned=False).exists():
            tournament.weekly_zone = ""
            lifecycle.cancel(tournament, now, "abandoned")


def on_became_bot(user: User, **signal: object) -> None:
    closed = user.entries.filter(tournament__state__in=UNFINISHED, tournament__allows_bots=False)
    for entry in closed.exclude(status__in=Entry.GONE):
        _leave(entry, timezone.now())


def limit_guesses(tournament: Tournament, code: str, address: str) -> None:
    """Only wrong codes count, so that a whole class can join from one address."""
    if tournament.entry_code:
        rate_limits.check("entry_codes", key := f"{tournament.pk} {address}")
        if not tournament.accepts_code(code):
            rate_limits.hit("entry_codes", key)


def find(tournament: Tournament, entry_id: int) -> Entry:
    if entry := tournament.entries.filter(pk=entry_id).first():
        return entry
    raise TournamentRefusal("not-playing")


def rating_of(tournament: Tournament, user_id: int) -> int:
    return round(ratings_of([user_id], tournament.variant)[0].value)


def check_room(tournament: Tournament) -> None:
    limit = MAX_PLAYERS[Format(tournament.format)]
    if tournament.entries.exclude(status=Status.REMOVED, seed=None).count() >= limit:
        raise TournamentRefusal("event-full", count=limit)


def _leave(entry: Entry, now: datetime, status: Entry.Status = Status.WITHDRAWN) -> None:
    # By the stored seed, since the tournament may be starting at this moment.
    if Entry.objects.filter(pk=entry.pk, seed=None).delete()[0]:
        changes.announce(entry.tournament_id)
    else:
        results.withdraw(entry, status, now)
