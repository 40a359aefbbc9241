"""How a game begins: by an invitation, or against the computer."""

from django.db.models import Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router

from accounts.api import PLAY, caller, form_body, optional_caller, valid_form
from accounts.models import Relationship
from games import models
from games.api.schemas import InvitationList, StartedGame
from games.forms import ComputerForm, InvitationForm
from games.lobby import invitations
from games.lobby.serializers import Invitation, invitation_json

MAX_LISTED = 200

router = Router(tags=["Invitations"])


@router.get("/invitations", response=InvitationList)
def list_invitations(request: HttpRequest) -> InvitationList:
    """Open invitations

    Up to 200 that are for anyone. With a token, all that you sent or received come first.
    """
    found = models.Invitation.objects.open().select_related("inviter", "invitee")
    found = found.order_by("expires_at")
    public, own = found.listed(), found.none()
    if user := optional_caller(request):
        own = found.filter(Q(inviter=user) | Q(invitee=user))
        hidden = Relationship.objects.blocks_either_way([user.pk])[user.pk]
        public = public.exclude(inviter__in=[user.pk, *hidden])
    return {"invitations": [_json(request, each) for each in (*own, *public[:MAX_LISTED])]}


@router.post(
    "/invitations", auth=PLAY, response=Invitation, openapi_extra=form_body(InvitationForm)
)
def invite(request: HttpRequest) -> Invitation:
    """Invite

    `opponent` is a nick, and implies the audience `player`. `answer_to` is the id of their
    invitation to you, which is declined in favour of these terms.
    """
    return _json(request, valid_form(request, InvitationForm).save(caller(request)))


@router.get("/invitations/{slug:invitation_id}", response=Invitation)
def get_invitation(request: HttpRequest, invitation_id: str) -> Invitation:
    """An invitation

    Knowing the id is enough. Only its players get `game` and `rematch_of` of a private one.
    """
    return _json(request, _find(request, invitation_id))


@router.post("/invitations/{slug:invitation_id}/accept", auth=PLAY, response=StartedGame)
def accept_invitation(request: HttpRequest, invitation_id: str) -> StartedGame:
    """Accept an invitation

    Asking again gives the same game.
    """
    return {"game": invitations.accept(_find(request, invitation_id).pk, caller(request)).pk}


@router.post("/invitations/{slug:invitation_id}/decline", auth=PLAY, response=Invitation)
def decline_invitation(request: HttpRequest, invitation_id: str) -> Invitation:
    """Decline an invitation that names you"""
    invitations.decline(_find(request, invitation_id).pk, caller(request))
    return _json(request, _find(request, invitation_id))


@router.post("/invitations/{slug:invitation_id}/cancel", auth=PLAY, response=Invitation)
def cancel_invitation(request: HttpRequest, invitation_id: str) -> Invitation:
    """Cancel your invitation

    If it was accepted first, `status` and `game` say so.
    """
    invitations.cancel(_find(request, invitation_id).pk, caller(request))
    return _json(request, _find(request, invitation_id))


@router.post("/computer", auth=PLAY, response=StartedGame, openapi_extra=form_body(ComputerForm))
def play_computer(request: HttpRequest) -> StartedGame:
    """Start a game against the site's computer"""
    return {"game": valid_form(request, ComputerForm).save(caller(request)).pk}


def _find(request: HttpRequest, invitation_id: str) -> models.Invitation:
    return get_object_or_404(
        models.Invitation.objects.accessible_to(optional_caller(request)), pk=invitation_id
    )


def _json(request: HttpRequest, found: models.Invitation) -> Invitation:
    reader = optional_caller(request)
    return invitation_json(found, reader.pk if reader else None)
