"""Joining, pausing and leaving."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts import rate_limits
from accounts.models import Club, User
from games.ratings.services import ratings_of
from tournaments import changes, notifications
from tournaments.formats.results import Format
from tournaments.models import MAX_PLAYERS, UNFINISHED, Entry, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import lifecycle, results

Status = Entry.Status


@transaction.atomic
def join(tournament_id: str, player: User, code: str = "", club_id: str = "") -> Entry:
    """Enters a player, or asks the organisers to. It also ends a pause.

    `club_id` is the club that they play for, in a team match or where clubs are ranked.
    """
    tournament = lifecycle.lock(tournament_id)
    entry = tournament.entries.filter(user=player).first()
    if entry and entry.is_unconfirmed:
        entry.is_unconfirmed = False
        entry.save(update_fields=["is_unconfirmed"])
        tournament.revise()
        return entry
    if entry and entry.status in (Status.ACTIVE, Status.REQUESTED):
        return entry
    if player.is_pupil and not (entry and entry.status == Status.PAUSED):
        raise TournamentRefusal("teacher-decides")
    if entry and entry.status == Status.REMOVED:
        raise TournamentRefusal("removed")
    # Locked, so that the account cannot become a bot meanwhile.
    player = User.objects.select_for_update(no_key=True).get(pk=player.pk)
    if player.is_bot and not tournament.allows_bots:
        raise TournamentRefusal("no-bots")
    if not tournament.takes_entries:
        raise TournamentRefusal("entries-closed")
    if entry and not belongs(tournament, entry):
        raise TournamentRefusal("club-only")
    if entry:
        return admit(tournament, entry)
    return _enter(tournament, player, code, club_id)


def _enter(tournament: Tournament, player: User, code: str, club_id: str) -> Entry:
    check_admits(tournament, player, code)
    team = _team_of(tournament, player, club_id)
    if not tournament.accepts_rating(rating := rating_of(tournament, player.pk)):
        raise TournamentRefusal("rating-outside", rating=rating)
    check_room(tournament, team.get("side"))
    entry = tournament.entries.create(user=player, rating=rating, status=Status.REQUESTED, **team)
    if not tournament.needs_approval or tournament.is_organised_by(player):
        return admit(tournament, entry)
    notifications.tell_of_request(tournament, entry)
    return entry


def check_admits(tournament: Tournament, user: User, code: str) -> None:
    """The limits that hold for a player, and for a teacher who enters pupils."""
    if user.is_guest and not tournament.allows_guests:
        raise TournamentRefusal("members-only")
    if tournament.is_for_club and not any(_own_sides(tournament, user)):
        raise TournamentRefusal("club-only")
    if not (tournament.accepts_code(code) or tournament.is_organised_by(user)):
        raise TournamentRefusal("wrong-code")


def belongs(tournament: Tournament, entry: Entry) -> bool:
    """Whether a player is still in the club that the tournament, or their team, is for."""
    is_visiting_pupil = entry.pupil_number and not tournament.is_closed
    if not tournament.is_for_club or entry.name or is_visiting_pupil:
        return True
    club = tournament.sides[entry.side or 0]
    return club is not None and club.has_member(entry.user_id)


def check_own_side(tournament: Tournament, entry: Entry, organiser: User) -> None:
    """In a team match, each club's leaders pick only their own players."""
    club = None if entry.side is None else tournament.sides[entry.side]
    if club and not club.is_led_by(organiser.pk):
        raise TournamentRefusal("other-team")


@transaction.atomic
def play_for(tournament_id: str, player: User, club_id: str) -> None:
    """Changes the club that a player's points will count for, until they begin to play."""
    tournament = lifecycle.lock(tournament_id)
    unseeded = tournament.entries.filter(user=player, seed=None, pupil_number=None)
    if not (tournament.team_size and unseeded.update(**_team_of(tournament, player, club_id))):
        raise TournamentRefusal("team-fixed")
    tournament.revise()


def _team_of(tournament: Tournament, player: User, club_id: str) -> dict[str, Any]:
    if tournament.is_team_match:
        own = enumerate(_own_sides(tournament, player))
        chosen = [(side, club) for side, club in own if club and club_id in ("", club.pk)]
        if len(chosen) != 1:
            raise TournamentRefusal("choose-club")
        return {"side": chosen[0][0], "club": chosen[0][1]}
    if not (tournament.team_size and club_id):
        return {"club": None}
    if club := Club.objects.listed().of(player.pk).filter(pk=club_id).first():
        return {"club": club}
    raise TournamentRefusal("choose-club")


def _own_sides(tournament: Tournament, user: User) -> list[Club | None]:
    return [club if club and club.has_member(user.pk) else None for club in tournament.sides]


def admit(tournament: Tournament, entry: Entry) -> Entry:
    """Makes an entry active. One that comes late is seeded last. The tournament must be locked."""
    if entry.seed is None and tournament.state == State.RUNNING:
        # The start, at which the limits are checked for the others, has passed.
        entry.rating = rating_of(tournament, entry.user_id or 0)
        if not (entry.name or tournament.accepts_rating(entry.rating)):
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
    if player.is_pupil:
        raise TournamentRefusal("teacher-decides")
    for entry in tournament.entries.filter(user=player):
        take_out(tournament, entry, now)


def take_out(
    tournament: Tournament, entry: Entry, now: datetime, actor: User | None = None
) -> None:
    """Withdraws a player, who keeps what they have earned. The tournament must be locked."""
    if entry.is_gone:
        return
    # Once, however often the player comes back and leaves again.
    last = tournament.log.filter(**entry.log_subject).order_by("pk").last()
    if entry.status != Status.REQUESTED and not (last and last.kind == "left"):
        tournament.log.create(kind="left", actor=actor, **entry.log_subject)
    _leave(entry, now)


def on_player_departed(user: User, **signal: object) -> None:
    now = timezone.now()
    # Read afresh, since the caller's copy may be from before the ban.
    is_banned = User.objects.filter(pk=user.pk, is_banned=True).exists()
    status = Status.REMOVED if is_banned else Status.WITHDRAWN
    unfinished = user.entries.filter(tournament__state__in=UNFINISHED)
    for entry in unfinished.exclude(status__in=(status, Status.REMOVED)):
        _leave(entry, now, status)
    for tournament in user.organised.filter(state=State.OPEN):
        others = User.objects.filter(pk__in=tournament.organiser_ids() - {user.pk})
        if not others.filter(is_banned=False).exists():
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


def check_room(tournament: Tournament, side: int | None, newcomers: int = 1) -> None:
    """In a team match, each side has half of the room."""
    limit = MAX_PLAYERS[Format(tournament.format)] // (1 if side is None else 2)
    entered = tournament.entries.filter(side=side).exclude(status=Status.REMOVED, seed=None)
    if entered.count() + newcomers > limit:
        raise TournamentRefusal("event-full", count=limit)


def _leave(entry: Entry, now: datetime, status: Entry.Status = Status.WITHDRAWN) -> None:
    # By the stored seed, since the tournament may be starting at this moment.
    if Entry.objects.filter(pk=entry.pk, seed=None).delete()[0]:
        changes.announce(entry.tournament_id)
    else:
        results.withdraw(entry, status, now)
