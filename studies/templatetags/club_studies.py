from django import template
from django.template import RequestContext

from accounts.authentication import authenticated_user_id
from accounts.models import Club, User
from games.models import Game
from kropki.serial import Json
from studies import services
from studies.models import Study

register = template.Library()


@register.inclusion_tag("studies/of_club.html", takes_context=True)
def club_studies(context: RequestContext, club: Club) -> Json:
    """Someone outside the club sees only those that are in the library."""
    user_id, studies = authenticated_user_id(context.request), Study.objects.of_club(club)
    return {
        "club": club,
        "studies": (studies if club.has_member(user_id) else studies.listed()).select_related(
            "owner"
        ),
        "is_leader": club.is_led_by(user_id),
        **{name: context.get(name) for name in ("request", "user", "form_id")},
    }


@register.filter
def can_be_gone_over_by(game: Game, user: User) -> bool:
    return not game.has_pupil or bool(services.classroom_to_go_over(game, user))


@register.filter
def can_be_commentated_by(game: Game, user: User) -> bool:
    if not user.is_authenticated or user.is_guest or game.colour_of(user.pk):
        return False
    return not game.has_pupil or bool(services.classroom_to_commentate(game, user))
