"""The lobby's list of tournaments."""

from django.utils import timezone

from games.lobby.sections import Item
from tournaments.models import Tournament

MAX_COMING = 3
MAX_RUNNING = 2


def next_tournaments() -> list[Item]:
    public, now = Tournament.objects.listed(), timezone.now()
    tournaments = [*public.coming().top(MAX_COMING), *public.running().top(MAX_RUNNING)]
    return [
        Item({"tournament": each, "is_due_later": each.starts_at and each.starts_at > now})
        for each in tournaments
    ]
