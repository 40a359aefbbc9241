"""Follows a correspondence game: keeps its picture and its warning up to date, and notifies."""

from collections.abc import Sequence

from django.db import transaction

from games import notifications
from games.models import Game
from games.play.locking import LockedGame
from games.play.state import State
from kropki import Colour
from kropki.clock import DAY_MS
from kropki.diagram import Diagram
from runtime import timestamps


def on_games_started(games: Sequence[Game], **signal: object) -> None:
    slow, turns = [game for game in games if game.is_correspondence], []
    for game in slow:
        state = State.at_start(game)
        game.diagram, game.warn_at = (
            Diagram.of(state.position).as_text(),
            _warning_time(game, state),
        )
        turns.append((game, state.position.to_move))
    if slow:
        Game.objects.bulk_update(slow, ["diagram", "warn_at"])
        notifications.tell_players(notifications.TURN, turns)


def on_changed(locked: LockedGame, **signal: object) -> None:
    game, state = locked.game, locked.state
    is_new_turn, warn_at = _has_turn_passed(locked), _warning_time(game, state)
    # A warning is given again only after a vacation or an outage has made it untrue.
    is_warning_due = is_new_turn or game.warn_at is not None or (warn_at or 0) > locked.now
    Game.objects.filter(pk=game.pk).update(
        diagram=Diagram.of(state.position).as_text(), warn_at=warn_at if is_warning_due else None
    )
    if is_new_turn and state.to_move:
        notifications.tell_player(notifications.TURN, game, state.to_move, since=state.position_seq)
    if (offer := state.offer) and offer.seq > game.seq:
        receiver = offer.colour.opponent
        notifications.tell_player(
            notifications.OFFER, game, receiver, offer.seq, offer=offer.kind, since=offer.seq
        )


def _has_turn_passed(locked: LockedGame) -> bool:
    """False for the dots after STOP, which are all one turn."""
    return any(
        event["kind"] in ("stop", "takeback")
        or (event["kind"] == "move" and event["turn"] != event["colour"])
        for event in locked.events
    )


def _warning_time(game: Game, state: State) -> int | None:
    """When a quarter of the move's time is left, but at most a day, and not during a vacation."""
    if state.deadline is None:
        return None
    return max(state.clock.starts_at, state.deadline - min(DAY_MS, game.days * DAY_MS // 4))


def warn_of_low_time(now: int | None = None) -> None:
    due = Game.objects.filter(warn_at__lte=timestamps.now_ms() if now is None else now)
    for game_id in list(due.values_list("pk", flat=True)):
        # One at a time, so that moves get their turn at the database.
        with transaction.atomic():
            if game := due.select_for_update(skip_locked=True).filter(pk=game_id).first():
                due.filter(pk=game_id).update(warn_at=None)
                colour = Colour(game.to_move)
                notifications.tell_player(
                    notifications.LOW_TIME, game, colour, game.seq, deadline=game.deadline
                )
