"""`{% club_events club %}`: the tournaments on a club's page."""

from typing import Any

from django import template
from django.db.models import Q

from accounts.authentication import authenticated_user
from accounts.models import Club, User
from tournaments.models import Entry, State, Tournament
from tournaments.models.tournament import TournamentQuerySet

MAX_SHOWN = 20
MAX_PAST_SHOWN = 10

register = template.Library()


@register.inclusion_tag("tournaments/club_events.html", takes_context=True)
def club_events(context: template.RequestContext, club: Club) -> dict[str, Any]:
    user = authenticated_user(context.request)
    user_id = user.pk if user else None
    visible = _visible(club, user)
    agreed = visible.filter(is_challenge=False)
    led = list(Club.objects.led_by(user_id).order_by("name"))
    return {
        "club": club,
        "is_leader": club in led,
        "challengers": [] if club.is_class else [each for each in led if each != club],
        "challenges": visible.filter(is_challenge=True).coming().top(MAX_SHOWN),
        "running": agreed.running().top(MAX_SHOWN),
        "coming": agreed.coming().top(MAX_SHOWN),
        "past": agreed.filter(state=State.FINISHED).order_by("-ended_at").top(MAX_PAST_SHOWN),
    }


def _visible(club: Club, user: User | None) -> TournamentQuerySet:
    """A member also sees the private ones, and a class those that its pupils are entered in."""
    own = Q(club=club) | Q(rival=club)
    if not (user and club.has_member(user.pk)):
        return Tournament.objects.listed().filter(own)
    if club.is_class:
        entered = Entry.objects.filter(user__classroom=club).exclude(status__in=Entry.GONE)
        own |= Q(pk__in=entered.values("tournament"))
    # By their ids, or SQLite would go through every tournament that is open to the user.
    ids = Tournament.objects.filter(own).values("pk")
    return Tournament.objects.accessible_to(user).filter(pk__in=ids, is_taken_down=False)
