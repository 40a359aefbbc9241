"""Creating, accepting, declining and cancelling invitations."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.models import Privacy, Relationship, User
from accounts.pupils import may_meet
from games import notifications
from games.lobby import stakes
from games.lobby.start import seated, start_game
from games.models import Game, Invitation, Seat, Source, StartingPosition, Terms
from games.play.refusals import GameRefusal
from games.rules.permissions import check_may_invite
from games.signals import notify_lobby_changed
from kropki import Colour, Options
from kropki.clock import TimeControl
from notifications.services import mark_read
from runtime import timestamps
from runtime.errors import Refusal

MAX_OPEN_INVITATIONS = 5
"""For live games, and as many again by correspondence."""
LIFETIME = timedelta(minutes=20)
LINK_LIFETIME = timedelta(days=1)
CORRESPONDENCE_LIFETIME = timedelta(days=14)
MAX_CORRESPONDENCE_GAMES = 100
REMATCH_GRACE = timedelta(hours=1)
"""For so long after a game, a rematch may be offered to someone who takes no invitations."""


@transaction.atomic
def invite(
    inviter: User,
    options: Options,
    control: TimeControl | None,
    *,
    colour: Colour | None = None,
    invitee: User | None = None,
    by_link: bool = False,
    is_private: bool = False,
    is_rated: bool = False,
    has_live_count: bool | None = None,
    rematch_of: Game | None = None,
    answer_to: Invitation | None = None,
    starting_position: StartingPosition | None = None,
) -> Invitation:
    """Creates an invitation. Every route calls this, so that rule G2 always holds."""
    # Locked, so that invitations sent at the same moment are counted one after another.
    inviter = User.objects.select_for_update(no_key=True).get(pk=inviter.pk)
    check_may_invite(inviter, options.variant)
    if inviter.is_pupil and not invitee:
        raise GameRefusal("invite-your-class")
    if answer_to:
        _close_as_answered(answer_to.pk, inviter, invitee)
    ended_at = rematch_of and rematch_of.ended_at
    is_expected = bool(answer_to or (ended_at and timezone.now() - ended_at < REMATCH_GRACE))
    if invitee and (refusal := refusal_to_invite(inviter, invitee, is_expected=is_expected)):
        raise refusal
    people = [inviter, invitee] if invitee else [inviter]
    if is_rated:
        _check_can_be_rated(options, people, starting_position)
    is_correspondence = control is not None and control.days > 0
    sent = Invitation.objects.open().filter(inviter=inviter)
    if (sent.exclude if is_correspondence else sent.filter)(days=0).count() >= MAX_OPEN_INVITATIONS:
        raise GameRefusal("too-many-invitations", count=MAX_OPEN_INVITATIONS)
    if is_correspondence and _has_most_correspondence_games(inviter):
        raise GameRefusal("too-many-correspondence-games", count=MAX_CORRESPONDENCE_GAMES)
    rate_limits.hit("invitations", str(inviter.pk))
    by_link = by_link or (is_private and not invitee)
    audience = Invitation.Audience.LINK if by_link else Invitation.Audience.ANYONE
    live_lifetime = LINK_LIFETIME if by_link else LIFETIME
    lifetime = CORRESPONDENCE_LIFETIME if is_correspondence else live_lifetime
    invitation = Invitation.objects.create(
        **Terms.columns(options, control),
        is_private=is_private or any(each.is_pupil for each in people),
        is_rated=is_rated,
        starting_position=starting_position,
        has_live_count=has_live_count,
        rematch_of=rematch_of,
        answer_to=answer_to,
        start=options.start,
        colour=colour or Invitation.RANDOM_COLOUR,
        inviter=inviter,
        invitee=invitee,
        audience=Invitation.Audience.PLAYER if invitee else audience,
        expires_at=timezone.now() + lifetime,
    )
    notify_lobby_changed(invitation.inviter_id, invitation.invitee_id)
    notifications.tell_invitee(invitation)
    return invitation


@transaction.atomic
def accept(invitation_id: str, player: User) -> Game:
    User.objects.lock(Invitation.objects.get(pk=invitation_id).inviter_id, player.pk)
    invitation = _lock_invitation(invitation_id)
    if invitation.game and invitation.game.colour_of(player.pk):
        return invitation.game
    if refusal := refusal_to_accept(invitation, player):
        raise refusal
    colour = None if invitation.colour == Invitation.RANDOM_COLOUR else Colour(invitation.colour)
    game = invitation.game = start_game(
        invitation.options,
        invitation.time_control,
        seated(invitation.inviter, colour, player),
        timestamps.now_ms(),
        source=Source.REMATCH if invitation.rematch_of_id else Source.INVITATION,
        is_private=invitation.is_private,
        is_rated=invitation.is_rated,
        has_live_count=invitation.has_live_count,
        starting_position=invitation.starting_position,
    )
    _close(invitation, Invitation.Status.ACCEPTED)
    notifications.tell_inviter(invitation, player.pk)
    return game


@transaction.atomic
def decline(invitation_id: str, player: User) -> None:
    invitation = _lock_invitation(invitation_id)
    if invitation.invitee != player:
        raise GameRefusal("not-invited")
    if invitation.is_open:
        _close(invitation, Invitation.Status.DECLINED, is_dismissed=False)
        notifications.tell_inviter(invitation, player.pk)


@transaction.atomic
def cancel(invitation_id: str, player: User) -> None:
    invitation = _lock_invitation(invitation_id)
    if invitation.inviter != player:
        raise GameRefusal("not-inviter")
    if invitation.is_open:
        _close(invitation, Invitation.Status.CANCELLED)
    else:
        dismiss(invitation)


def dismiss(invitation: Invitation) -> None:
    """Notes that the inviter has seen how a closed invitation ended."""
    if Invitation.objects.filter(pk=invitation.pk, is_dismissed=False).update(is_dismissed=True):
        mark_read(invitation.inviter, invitation.get_absolute_url())
        notify_lobby_changed()


def may_play(one: User, other: User) -> bool:
    return may_meet(one, other) and not Relationship.objects.has_block_between(one, other)


def refusal_to_invite(inviter: User, invitee: User, *, is_expected: bool = False) -> Refusal | None:
    """An expected invitation passes the invitee's choice of who may invite them, but no block."""
    if invitee == inviter:
        return GameRefusal("own-invitation")
    if invitee.is_banned or not may_play(inviter, invitee):
        return GameRefusal("blocked")
    if not (is_expected or Privacy.of(invitee.pk).lets_invite(inviter)):
        return GameRefusal("takes-no-invitations")
    return None


def refusal_to_accept(invitation: Invitation, player: User | None) -> Refusal | None:
    if not invitation.is_open:
        return _why_closed(invitation)
    if player == invitation.inviter:
        return GameRefusal("own-invitation")
    if invitation.invitee not in (None, player):
        return GameRefusal("not-invited" if player else "invitee-unknown")
    if player and not may_play(player, invitation.inviter):
        return GameRefusal("blocked")
    if invitation.is_correspondence and player and _has_most_correspondence_games(player):
        return GameRefusal("too-many-correspondence-games", count=MAX_CORRESPONDENCE_GAMES)
    if invitation.is_correspondence and _has_most_correspondence_games(invitation.inviter):
        return GameRefusal("inviter-has-too-many", count=MAX_CORRESPONDENCE_GAMES)
    return None


def title_for_visitor(invitation: Invitation) -> str:
    """Like the page's heading, it names the inviter only to someone who could accept."""
    if refusal_to_accept(invitation, None):
        return _("Invitation")
    return _("%(nick)s invites you to play") % {"nick": invitation.inviter}


def timed_game_of(player: User | None, invitation: Invitation) -> Game | None:
    """The player's game whose clock would go on running if a live invitation were accepted."""
    if not player or invitation.is_correspondence:
        return None
    return Game.objects.live_of(player.pk).filter(main_ms__isnull=False).first()


def _check_can_be_rated(
    options: Options, people: list[User], starting_position: StartingPosition | None
) -> None:
    if starting_position:
        raise GameRefusal("rated-from-position")
    if stakes.mixes_pupils(*people):
        raise GameRefusal("rated-with-pupil")
    if not stakes.can_be_rated(options, *people):
        raise GameRefusal("rated-with-handicap" if options.handicap else "rated-with-guest")


def _why_closed(invitation: Invitation) -> Refusal:
    expired = invitation.status == Invitation.Status.OPEN
    end = "expired" if expired else invitation.cause or invitation.status
    return GameRefusal(f"invitation-{end}")


def _close_as_answered(invitation_id: str, answerer: User, recipient: User | None) -> None:
    """Declines an invitation. Its inviter learns of that from the one that answers it."""
    invitation = _lock_invitation(invitation_id)
    if (invitation.invitee, invitation.inviter) != (answerer, recipient):
        raise GameRefusal("not-invited")
    if not invitation.is_open:
        raise _why_closed(invitation)
    _close(invitation, Invitation.Status.DECLINED)


def _has_most_correspondence_games(player: User) -> bool:
    return Seat.objects.by_correspondence().filter(user=player).count() >= MAX_CORRESPONDENCE_GAMES


def _lock_invitation(invitation_id: str) -> Invitation:
    """Fetches and locks an invitation, so that two answers at once start one game at most."""
    return Invitation.objects.select_for_update().get(pk=invitation_id)


def _close(invitation: Invitation, status: Invitation.Status, *, is_dismissed: bool = True) -> None:
    invitation.status, invitation.expires_at = status, timezone.now()
    invitation.is_dismissed = is_dismissed
    invitation.save()
    notify_lobby_changed(invitation.inviter_id, invitation.invitee_id)
