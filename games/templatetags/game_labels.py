from django import template
from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.models import User
from games import labels
from games.history import pictures
from games.lobby import busy_hours, showcase
from games.models import Game, Terms
from kropki import Variant
from kropki.diagram import Diagram
from kropki.position import Position
from kropki.sentences import signed

register = template.Library()
register.filter(signed)
register.filter(labels.outcome)
register.filter(labels.state)
register.filter(labels.summary)
register.filter(labels.ending)
register.filter(labels.counting_note)
register.filter(labels.day)
register.filter(labels.relative_time)
register.filter(labels.invitation_outcome)
register.filter(showcase.can_be_featured)


@register.filter
def variant_summary(terms: Terms) -> str:
    return str(labels.VARIANT_SUMMARIES[Variant(terms.variant)])


@register.filter
def as_player(user: User) -> SafeString:
    """A nick inside a sentence or a link, which still gives the player's card."""
    return format_html('<span data-player="{}">{}</span>', user.nick, user)


@register.filter
def details(terms: Terms) -> str:
    return " · ".join(labels.terms(terms))


@register.filter
def thumbnail(game: Game) -> SafeString:
    return pictures.svg(Diagram.from_text(game.width, game.height, game.diagram))


@register.filter
def picture(position: Position) -> SafeString:
    return pictures.svg(Diagram.of(position))


@register.filter
def variant_name(variant: Variant) -> str:
    return str(labels.VARIANTS[variant])


@register.inclusion_tag("lobby/busy_hours.html")
def busy_week() -> dict[str, object]:
    if not (week := busy_hours.week()):
        return {}
    return {
        "days": zip(WEEKDAYS_ABBR.values(), week.levels, strict=True),
        "day": WEEKDAYS[week.busiest_day],
        "hour": f"{week.busiest_hour}:00–{week.busiest_hour + 1}:00",
    }
