"""How a game begins: by an invitation, or against the computer."""

from django.db.models import Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router

from accounts.api import PLAY, caller, form_body, optional_caller, valid_form
from accounts.models import Relationship
from games.api import schemas
from games.forms import ComputerForm, InvitationForm
from games.lobby import invitations, serializers
from games.models import Invitation

MAX_LISTED = 200

router = Router(tags=["Invitations"])


@router.get(
    "/invitations",
    response=schemas.InvitationList,
    operation_id="listInvitations",
    summary="Open invitations",
)
def list_open(request: HttpRequest) -> schemas.InvitationList:
    """Up to 200 that are for anyone. With a token, all that you sent or received come first."""
    found = Invitation.objects.open().select_related("inviter", "invitee").order_by("expires_at")
    public, own = found.filter(audience=Invitation.Audience.ANYONE), found.none()
    if user := optional_caller(request):
        own = found.filter(Q(inviter=user) | Q(invitee=user))
        hidden = Relationship.objects.blocks_either_way([user.pk])[user.pk]
        public = public.exclude(inviter__in=[user.pk, *hidden])
    return {"invitations": [_json(request, each) for each in (*own, *public[:MAX_LISTED])]}


@router.post(
    "/invitations",
    auth=PLAY,
    response=serializers.Invitation,
    operation_id="invite",
    summary="Invite",
    openapi_extra=form_body(InvitationForm),
)
def invite(request: HttpRequest) -> serializers.Invitation:
    """`opponent` is a nick, and implies the audience `player`."""
    return _json(request, valid_form(request, InvitationForm).save(caller(request)))


@router.get(
    "/invitations/{slug:invitation_id}",
    response=serializers.Invitation,
    operation_id="getInvitation",
    summary="An invitation",
)
def invitation(request: HttpRequest, invitation_id: str) -> serializers.Invitation:
    """Knowing the id is enough. Only its players get `game` and `rematch_of` of a private one."""
    return _json(request, _find(invitation_id))


@router.post(
    "/invitations/{slug:invitation_id}/accept",
    auth=PLAY,
    response=schemas.StartedGame,
    operation_id="acceptInvitation",
    summary="Accept an invitation",
)
def accept(request: HttpRequest, invitation_id: str) -> schemas.StartedGame:
    """Asking again gives the same game."""
    return {"game": invitations.accept(_find(invitation_id).pk, caller(request)).pk}


@router.post(
    "/invitations/{slug:invitation_id}/decline",
    auth=PLAY,
    response=serializers.Invitation,
    operation_id="declineInvitation",
    summary="Decline an invitation that names you",
)
def decline(request: HttpRequest, invitation_id: str) -> serializers.Invitation:
    invitations.decline(_find(invitation_id).pk, caller(request))
    return _json(request, _find(invitation_id))


@router.post(
    "/invitations/{slug:invitation_id}/cancel",
    auth=PLAY,
    response=serializers.Invitation,
    operation_id="cancelInvitation",
    summary="Cancel your invitation",
)
def cancel(request: HttpRequest, invitation_id: str) -> serializers.Invitation:
    """If it was accepted first, `status` and `game` say so."""
    invitations.cancel(_find(invitation_id).pk, caller(request))
    return _json(request, _find(invitation_id))


@router.post(
    "/computer",
    auth=PLAY,
    response=schemas.StartedGame,
    operation_id="playComputer",
    summary="Start a game against the site's computer",
    openapi_extra=form_body(ComputerForm),
)
def play_computer(request: HttpRequest) -> schemas.StartedGame:
    return {"game": valid_form(request, ComputerForm).save(caller(request)).pk}


def _find(invitation_id: str) -> Invitation:
    return get_object_or_404(Invitation, pk=invitation_id)


def _json(request: HttpRequest, found: Invitation) -> serializers.Invitation:
    reader = optional_caller(request)
    return serializers.invitation_json(found, reader.pk if reader else None)
