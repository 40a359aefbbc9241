import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts import rates
from accounts.models import User
from games import instants
from games.models import Game, Invitation, Terms
from games.refusals import Refusal
from games.rules.policy import check_may_invite
from games.services.start import start_game
from games.signals import lobby_changed
from kropki import Colour, Options
from kropki.clock import TimeControl
from kropki.colours import ByColour

MOST_OPEN = 5
LIFETIME = timedelta(minutes=20)
LIFETIME_OF_A_LINK = timedelta(days=1)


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
    rematch_of: Game | None = None,
) -> Invitation:
    """The only way to make an invitation, so that rule G2 holds for every route."""
    # Locked, so that invitations sent at the same moment are counted one after another.
    inviter = User.objects.select_for_update(no_key=True).get(pk=inviter.pk)
    check_may_invite(inviter, options.variant)
    if invitee == inviter:
        raise Refusal.because("own-invitation")
    if Invitation.objects.open().filter(inviter=inviter).count() >= MOST_OPEN:
        raise Refusal.because("too-many-invitations", count=MOST_OPEN)
    rates.spend("invitations", str(inviter.pk))
    audience = Invitation.Audience.LINK if by_link else Invitation.Audience.ANYONE
    _announce()
    return Invitation.objects.create(
        **Terms.columns(options, control),
        is_private=is_private,
        rematch_of=rematch_of,
        start=options.start,
        colour=colour or Invitation.RANDOM_COLOUR,
        inviter=inviter,
        invitee=invitee,
        audience=Invitation.Audience.PLAYER if invitee else audience,
        expires_at=timezone.now() + (LIFETIME_OF_A_LINK if by_link else LIFETIME),
    )


@transaction.atomic
def accept(invitation_id: str, player: User) -> Game:
    invitation = _locked(invitation_id)
    if invitation.game and invitation.game.colour_of(player.pk):
        return invitation.game
    if refusal := why_not_acceptable(invitation, player):
        raise refusal
    players = ByColour(invitation.inviter, player)
    colour = invitation.colour
    if (secrets.choice([*Colour]) if colour == Invitation.RANDOM_COLOUR else colour) == Colour.RED:
        players = ByColour(player, invitation.inviter)
    options, control = invitation.options, invitation.time_control
    game = start_game(options, control, players, instants.now(), is_private=invitation.is_private)
    invitation.game = game
    _close(invitation, Invitation.Status.ACCEPTED)
    return game


@transaction.atomic
def decline(invitation_id: str, player: User) -> None:
    invitation = _locked(invitation_id)
    if invitation.invitee != player:
        raise Refusal.because("not-invited")
    if invitation.is_open:
        _close(invitation, Invitation.Status.DECLINED)


@transaction.atomic
def cancel(invitation_id: str, player: User) -> None:
    invitation = _locked(invitation_id)
    if invitation.inviter != player:
        raise Refusal.because("not-inviter")
    if invitation.is_open:
        _close(invitation, Invitation.Status.CANCELLED)


def why_not_acceptable(invitation: Invitation, player: User | None) -> Refusal | None:
    if not invitation.is_open:
        expired = invitation.status == Invitation.Status.OPEN
        return Refusal.because(f"invitation-{'expired' if expired else invitation.status}")
    if player == invitation.inviter:
        return Refusal.because("own-invitation")
    if invitation.invitee not in (None, player):
        return Refusal.because("not-invited")
    return None


def _locked(invitation_id: str) -> Invitation:
    """Locked, so that two devices that answer at once start one game at most."""
    return Invitation.objects.select_for_update().get(pk=invitation_id)


def _close(invitation: Invitation, status: Invitation.Status) -> None:
    invitation.status = status
    invitation.save()
    _announce()


def _announce() -> None:
    transaction.on_commit(lambda: lobby_changed.send(Invitation))
