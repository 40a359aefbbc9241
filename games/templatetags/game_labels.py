from django import template

from games import labels
from games.models import Game, Terms
from kropki import Variant
from kropki.results import Ending

register = template.Library()


@register.filter
def rules(terms: Terms) -> str:
    return str(labels.VARIANTS[Variant(terms.variant)])


@register.filter
def gist(terms: Terms) -> str:
    return str(labels.VARIANT_GISTS[Variant(terms.variant)])


@register.filter
def details(terms: Terms) -> str:
    return " · ".join(labels.terms(terms))


@register.filter
def outcome(game: Game) -> str:
    return labels.outcome(game)


@register.filter
def ending(game: Game) -> str:
    return str(labels.ENDINGS[Ending(game.ending)])
