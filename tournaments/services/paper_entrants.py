"""The players of a tournament on paper: typed names, and members whom an organiser names."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from accounts import nicks, rate_limits
from accounts.models import Relationship, User
from tournaments import notifications, seasons
from tournaments.models import Entry, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import entries, lifecycle


def nick_in(name: str) -> str | None:
    """Only "@" and then a nick names a member, so that no typed name becomes one by chance."""
    with suppress(ValidationError):
        return nicks.member_nick(name[1:]) if name.startswith("@") else None
    return None


@transaction.atomic
def add(
    tournament_id: str, organiser: User, names: Sequence[str], team: str = "", club_id: str = ""
) -> None:
    """Enters all of them, or none. In a team match, `club_id` says for which side."""
    tournament = _lock_to_write(tournament_id, organiser)
    if not tournament.takes_names:
        raise TournamentRefusal("event-over" if tournament.is_over else "entries-closed")
    side = _side_for(tournament, organiser, club_id)
    entries.check_room(tournament, side, len(names))
    club = None if side is None else tournament.sides[side]
    new = [Entry(tournament=tournament, team=team, side=side, club=club) for _name in names]
    for entry, name in zip(new, names, strict=True):
        if nick := nick_in(name):
            _name_member(entry, organiser, nick)
        else:
            entry.name = name
    _check_distinct(tournament, new)
    seasons.by_rating(tournament, new)
    for entry in new:
        if entry.user and not tournament.accepts_rating(entry.rating):
            raise TournamentRefusal("named-rating-outside", name=entry.nick)
    if tournament.state == State.RUNNING:
        last = tournament.entries.aggregate(last=Max("seed"))["last"]
        for seed, entry in enumerate(new, last + 1):
            entry.seed = seed
    Entry.objects.bulk_create(new, batch_size=40)
    tournament.revise()
    named = [entry.user_id for entry in new if entry.is_unconfirmed]
    notifications.tell(tournament, named, "named", actor_id=organiser.pk)


@transaction.atomic
def change(tournament_id: str, organiser: User, entry_id: int, name: str, team: str) -> None:
    """Corrects a typed name, and any player's team."""
    tournament = _lock_to_write(tournament_id, organiser)
    entry = entries.find(tournament, entry_id)
    entries.check_own_side(tournament, entry, organiser)
    if entry.name and name and name != entry.name:
        entry.name = name
        _check_distinct(tournament, [entry])
        if entry.seed is not None:
            tournament.log.create(kind="renamed", actor=organiser, entry=entry)
    entry.team = team if tournament.team_size else entry.team
    entry.save(update_fields=["name", "team"])
    tournament.revise()


@transaction.atomic
def withdraw(tournament_id: str, organiser: User, entry_id: int, now: datetime) -> None:
    """Deletes a player before the start. Later they keep their results, and are paired no more."""
    tournament = lifecycle.lock_on_paper(tournament_id, organiser)
    if tournament.is_over:
        raise TournamentRefusal("event-over")
    entry = entries.find(tournament, entry_id)
    entries.check_own_side(tournament, entry, organiser)
    entries.take_out(tournament, entry, now, organiser)


@transaction.atomic
def disown(tournament_id: str, member: User) -> None:
    """Takes a named member's account out, even after the end. The results stay, under a number."""
    tournament = lifecycle.lock(tournament_id)
    if not (entry := tournament.entries.filter(user=member, is_unconfirmed=True).first()):
        return
    tournament.log.filter(subject=member).exclude(kind__contains="organiser").update(
        subject=None, entry=entry
    )
    if entry.seed is None:
        entry.delete()
    else:
        taken = set(tournament.entries.values_list("name", flat=True))
        names = (_("Player %(number)d") % {"number": number} for number in count(entry.seed))
        entry.name = next(name for name in names if name not in taken)
        entry.user, entry.is_unconfirmed = None, False
        entry.save()
    tournament.revise()


def _lock_to_write(tournament_id: str, organiser: User) -> Tournament:
    tournament = lifecycle.lock_on_paper(tournament_id, organiser)
    if organiser.is_muted:
        raise TournamentRefusal("cannot-name")
    return tournament


def _side_for(tournament: Tournament, organiser: User, club_id: str) -> int | None:
    if not tournament.is_team_match:
        return None
    led = [
        side
        for side, club in enumerate(tournament.sides)
        if club and club_id in ("", club.pk) and club.is_led_by(organiser.pk)
    ]
    if len(led) != 1:
        raise TournamentRefusal("choose-club")
    return led[0]


def _name_member(entry: Entry, organiser: User, nick: str) -> None:
    """One refusal for every reason, so that it tells nothing of a pupil or of a block."""
    blocking = Relationship.objects.filter(other=organiser, kind=Relationship.Kind.BLOCKS)
    members = User.objects.with_nick(nick).exclude(pk__in=blocking.values("owner"))
    entry.user = members.filter(
        is_guest=False, is_bot=False, is_banned=False, classroom=None
    ).first()
    if entry.user is None or not entries.belongs(entry.tournament, entry):
        raise TournamentRefusal("no-such-member", name=nick)
    entry.is_unconfirmed = entry.user != organiser
    if not entry.tournament.is_for_club:
        rate_limits.hit("invitations", str(organiser.pk))


def _check_distinct(tournament: Tournament, new: list[Entry]) -> None:
    others = tournament.entries.exclude(pk__in=[each.pk for each in new if each.pk])
    entered = {each.nick.casefold() for each in others.select_related("user")}
    listed: set[str] = set()
    for entry in new:
        if (key := entry.nick.casefold()) in entered | listed:
            raise TournamentRefusal(
                "name-twice" if key in listed else "name-taken", name=entry.nick
            )
        listed.add(key)
    # A released pupil is in under a label, and not under their nick.
    if taken := others.filter(user__in=[each.user_id for each in new if each.user_id]).first():
        raise TournamentRefusal("name-taken", name=taken.nick)
