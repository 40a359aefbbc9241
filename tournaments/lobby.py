"""The lobby's list of events."""

from django.utils import timezone

from games.lobby.sections import Item
from tournaments.models import Tournament

MAX_COMING = 3
MAX_RUNNING = 2


def next_events() -> list[Item]:
    public, now = Tournament.objects.listed(), timezone.now()
    events = [*public.coming().top(MAX_COMING), *public.running().top(MAX_RUNNING)]
    return [
        Item({"tournament": each, "is_due_later": each.starts_at and each.starts_at > now})
        for each in events
    ]
