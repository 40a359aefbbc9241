"""What other code can listen to. `apps.py` connects this app's own listeners."""

from django.dispatch import Signal

from realtime import rooms

NEWS_KIND = "news"

games_started = Signal()
"""Sent inside the transaction that stores new `games` and their `sides`, with the time as `now`."""

correspondence_changed = Signal()
"""Sent inside each transaction that adds events to a correspondence game, with it as `locked`."""

game_ended = Signal()
"""Sent inside the transaction that ends a game, so a listener's writes stand or fall with it.

Arguments: the locked `game`, its last `state`, the `result` and `ended_at`. The game's
`is_unplayed` is already set, and it is already rated.
"""

annulment_changed = Signal()
"""Sent inside the transaction in which staff annul a player's games or restore them.

Arguments: the `user`, who is None if the account is deleted; `is_annulled`; and `seats`, a queryset
of all that player's seats. Seats and games are already updated. Some games may still be running,
and a restored one stays annulled if its other seat is.
"""

records_changed = Signal()
"""Sent inside a transaction that changes what finished games show, such as a nick or a rating.

Its argument is `games`, a queryset.
"""

events_committed = Signal()
"""Sent after the commit, in the committing thread, with `events`: each game's new ones by its id.

Only that process hears it, and a crash can lose it. Work that must be done is queued as a task.
"""

player_departed = Signal()
"""Sent with the `user` who is banned, deleted or gone for good, once their games have ended."""

became_bot = Signal()
"""Sent with the `user`, inside the transaction that turns their account into a bot."""


def notify_lobby_changed(*user_ids: int | None) -> None:
    """Has the lobby and these accounts' news read again, once the transaction has committed."""
    rooms.changed("lobby", *(rooms.room_key(NEWS_KIND, str(pk)) for pk in set(user_ids) if pk))
