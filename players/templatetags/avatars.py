from typing import Any

from django import template

from accounts.models import User
from accounts.nicks import GUEST_MARK
from players.models import Profile

register = template.Library()


@register.inclusion_tag("players/avatar.html")
def avatar(player: User) -> dict[str, Any]:
    """A player's picture, or else their initial."""
    stored = Profile.objects.filter(user=player).values_list("avatar_digest", flat=True)
    digest = None if player.is_guest or player.is_banned else next(iter(stored), None)
    return {"nick": player.nick, "digest": digest, "initial": player.nick.lstrip(GUEST_MARK)[:1]}
