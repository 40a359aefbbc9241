from django.db import transaction
from django.dispatch import Signal

lobby_changed = Signal()


def announce_lobby_change() -> None:
    """Tells the people who are waiting in the lobby, once the change is committed."""
    transaction.on_commit(lambda: lobby_changed.send(None))
