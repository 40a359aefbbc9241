"""How the second club of a team match comes to take part."""

from datetime import datetime

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Club, User
from accounts.models.club import ClubQuerySet
from tournaments import notifications
from tournaments.models import State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import lifecycle

_KEY_LENGTH = 24


def key_of(match: Tournament) -> str:
    """The secret part of the link with which any club or class can accept."""
    return salted_hmac("challenge", match.pk, algorithm="sha256").hexdigest()[:_KEY_LENGTH]


def is_link_to(match: Tournament, key: str) -> bool:
    is_open = match.is_challenge and match.state == State.OPEN and match.rival_id is None
    return is_open and constant_time_compare(key, key_of(match))


def clubs_to_answer_for(match: Tournament, leader: User, key: str) -> ClubQuerySet:
    led = Club.objects.led_by(leader.pk).exclude(pk=match.club_id or "")
    return led if is_link_to(match, key) else led.filter(pk=match.rival_id or "")


@transaction.atomic
def accept(match_id: str, leader: User, club_id: str, key: str) -> None:
    match = lifecycle.lock(match_id)
    match.rival = _answering_club(match, leader, club_id, key)
    match.is_challenge = False
    if match.rival.is_class:
        match.is_closed = match.is_private = True
    match.save()
    # Saving numbers them, if the rivals are no class.
    for entry in match.entries.filter(user__classroom__isnull=False).order_by("pk"):
        entry.save()
    match.log.create(kind="accepted", actor=leader)
    notifications.tell(match, match.organiser_ids() - {leader.pk}, "accepted")


@transaction.atomic
def decline(match_id: str, leader: User, now: datetime) -> None:
    """For a challenge to a named club. A link needs no answer."""
    match = lifecycle.lock(match_id)
    _answering_club(match, leader, "", "")
    lifecycle.cancel(match, now, "challenge-declined", leader)
    notifications.tell(match, match.organiser_ids(), "challenge-declined")


def _answering_club(match: Tournament, leader: User, club_id: str, key: str) -> Club:
    if not match.is_challenge or match.state != State.OPEN:
        raise TournamentRefusal("challenge-over")
    clubs = clubs_to_answer_for(match, leader, key)
    if club := clubs.filter(pk=club_id or match.rival_id or "").first():
        return club
    raise TournamentRefusal("choose-club" if clubs.exists() else "not-leader")
