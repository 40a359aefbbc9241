from django import template

from games.models import Game
from studies.models import Review

register = template.Library()


@register.filter
def is_reviewed(game: Game) -> bool:
    return Review.objects.filter(game=game, task_id=None).exists()
