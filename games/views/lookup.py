"""Finds what an address names, if it opens for whoever asks."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.authentication import authenticated_user
from games.models import Game, Invitation


def find_game(request: HttpRequest, game_id: str) -> Game:
    games = Game.objects.accessible_to(authenticated_user(request))
    return get_object_or_404(games.with_players(), pk=game_id)


def find_invitation(request: HttpRequest, invitation_id: str) -> Invitation:
    invitations = Invitation.objects.accessible_to(authenticated_user(request))
    return get_object_or_404(invitations, pk=invitation_id)
