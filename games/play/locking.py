"""A game whose row is locked, to which events are added."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Unpack

from django.db import transaction

from games import signals
from games.models import Event, Game, Outage, RatedGame, Source
from games.play import downtime, queries, state_cache
from games.play.events import EndEvent, EndExtras, GameEvent, RatingChange, Stamp, load_events
from games.play.policy import policy_of
from games.play.state import State
from games.ratings import services as ratings
from kropki import Colour
from kropki.diagram import Diagram
from kropki.results import Ending, Result
from kropki.variants.count import count
from runtime import timestamps

_DECIDED_BY_SCORE = frozenset(
    {
        *(Ending.FULL_BOARD, Ending.INSTANT_WIN, Ending.COUNT, Ending.AGREED_END),
        *(Ending.BOTH_STOPPED, Ending.STOP_EXPIRED),
    }
)


class LockedGame:
    def __init__(self, game: Game, now: int) -> None:
        self.game = game
        self.now = now
        self.policy = policy_of(game)
        self.state = state_cache.state_of(game)
        self.events: list[GameEvent] = []
        self.command_digests: dict[int, str] = {}
        """Maps a seq to the command that caused it, so that it is known if it comes again."""
        self.final_columns: dict[str, object] = {}

    def advance(self, state: State) -> Stamp:
        """Puts the game in `state`. Returns the common fields of the event to add to `events`."""
        if state.position_seq != self.state.position_seq:
            # After STOP, all the dots share one clock, which is owed what it lost since the STOP.
            if not self.state.position.stopped:
                self.game.refunded_until = self.now
            running = state.clock.running
            if running and (until := self.game.paused_until(running)) > self.now:
                state = state.paused(self.now, until)
        self.state = replace(state, seq=self.state.seq + 1)
        return {"at": self.now, **self.state.summary()}

    def refund_downtime(self, outages: list[downtime.Interval]) -> None:
        """Gives back the time that these outages took, if any, with some more to reconnect."""
        game, state = self.game, self.state
        refund = downtime.refund_for(game, outages)
        game.last_outage_id = max(game.last_outage_id, *(each.outage_id for each in outages))
        if refund.duration_ms and state.deadline is not None:
            game.refunded_until = refund.until
            given_ms = refund.duration_ms + self.policy.downtime_bonus_ms
            clock, deadline = state.clock.postponed(given_ms), state.deadline + given_ms
            stamp = self.advance(replace(state, clock=clock, deadline=deadline))
            self.events.append({"kind": "downtime", "time_given": given_ms, **stamp})
            # Nobody was absent while there was no table to come to.
            game.seats.update(away_since=None)

    def pause(self, colour: Colour, until: int | None) -> None:
        """Keeps a side's clock still until then, whenever it is their turn. None ends the pause."""
        column, state = {f"{colour}_paused_until": until or 0}, self.state
        vars(self.game).update(column)
        Game.objects.filter(pk=self.game.pk).update(**column)
        if state.clock.running is colour:
            state = state.paused(self.now, until or self.now)
        stamp = self.advance(state)
        self.events.append({"kind": "vacation", "colour": colour, "until": until, **stamp})

    def end(self, result: Result, **extras: Unpack[EndExtras]) -> None:
        """Ends the game and sends `game_ended`. Every ending goes through here.

        Until both have moved, no ending counts as played, and in a tournament each is a forfeit.
        """
        self.game.is_unplayed = result.ending is Ending.ABORTED or not self.state.both_have_moved
        if self.game.is_unplayed:
            extras["unplayed"] = True
        if self.game.is_unplayed and not self.policy.no_show_aborts:
            result = self._as_forfeit(result)
            extras.pop("count", None)
        ended_at = timestamps.to_datetime(self.now)
        if changes := _rate(self.game, result, ended_at):
            extras["ratings"] = changes
        signals.game_ended.send(
            Game, game=self.game, state=self.state, result=result, ended_at=ended_at
        )
        clock = self.state.clock.halted(self.now)
        event: EndEvent = {
            "kind": "end",
            "result": str(result),
            "ending": result.ending,
            "winner": result.winner,
            "margin": result.margin,
            **extras,
            **self.advance(replace(self.state, clock=clock, deadline=None, offer=None)),
        }
        self.events.append(event)
        self.final_columns = {
            "result": str(result),
            "ending": result.ending,
            "winner": result.winner or "",
            "ended_at": ended_at,
            "diagram": Diagram.of(self.state.position).as_text(),
            "is_unplayed": self.game.is_unplayed,
            **self._final_score(result),
        }
        if cause := extras.get("cause"):
            self.final_columns |= {"departure": cause["reason"], "departed": cause["colour"]}
        self.game.seats.update(ended_at=ended_at)

    def forfeit(self, loser: Colour, ending: Ending) -> Result:
        """The result when a player runs out of time or stays away."""
        if self.policy.no_show_aborts and not self.state.both_have_moved:
            return Result(Ending.ABORTED)
        return Result(ending, loser.opponent)

    def was_driven_away(self, colour: Colour) -> bool:
        """Whether it is the site's fault that a player is not at their timed live game."""
        game = self.game
        # A tournament has such games played again.
        if game.is_correspondence or game.source == Source.TOURNAMENT or game.main_ms is None:
            return False
        started = timestamps.from_datetime(game.started_at)
        if not Outage.objects.long().filter(ended__gt=started).exists():
            return False
        return downtime.has_not_returned(colour, [*load_events(game.pk, 0, game.seq), *self.events])

    def _as_forfeit(self, result: Result) -> Result:
        """The result of a tournament game that was not played. If nobody wins, both forfeit."""
        winner, stopped = result.winner, self.state.position.stopped
        if stopped and result.ending in _DECIDED_BY_SCORE:
            # Or STOP would be a way to take the game from an opponent who is there to play it.
            winner = stopped[0] if stopped[0] in self.state.movers else stopped[0].opponent
        if winner is None:
            return Result(Ending.ABORTED)
        return result if result.ending is Ending.ABSENCE else Result(Ending.FORFEIT, winner)

    def _final_score(self, result: Result) -> dict[str, int]:
        if result.ending not in _DECIDED_BY_SCORE:
            return {}
        board, to_move = self.state.position.board, self.state.position.to_move
        blue, red = count(board, to_move).totals if result.ending is Ending.COUNT else board.score
        return {"blue_final_score": blue, "red_final_score": red}


def _rate(game: Game, result: Result, ended_at: datetime) -> dict[Colour, RatingChange] | None:
    if not game.is_rated or game.is_unplayed:
        return None
    user_ids = [seat.user_id for seat in game.sides if seat.user_id]
    blue, red = ratings.lock_ratings(user_ids, game.variant)
    RatedGame.objects.create(game=game, blue=blue, red=red)
    if game.is_annulled:
        return None
    changes = ratings.add_game(blue, red, result.winner, ended_at)
    for rating, seat, change in zip((blue, red), game.sides, changes, strict=True):
        rating.save()
        seat.rating_before, seat.rating_after, seat.was_provisional = change
        seat.save(update_fields=["rating_before", "rating_after", "was_provisional"])
    return {
        colour: {"before": change.before, "after": change.after}
        for colour, change in zip(Colour, changes, strict=True)
    }


@contextmanager
def lock_games(
    game_ids: Collection[str], now: int | None = None, *, skip_locked: bool = False
) -> Iterator[dict[str, LockedGame]]:
    """Locks games in a transaction, and saves their new events and rows when the block ends.

    Each first gets back any time that outages owe it. `now` defaults to when the locks are held,
    so that no clock starts while the database keeps everyone waiting.
    """
    with transaction.atomic():
        games, latest_outage_id = queries.select_for_update(game_ids, skip_locked)
        now = timestamps.now_ms() if now is None else now
        locked_games = {game.pk: LockedGame(game, now) for game in games}
        behind = [game for game in games if game.last_outage_id < latest_outage_id]
        if behind and (outages := downtime.outages_after(min(g.last_outage_id for g in behind))):
            for game in behind:
                locked_games[game.pk].refund_downtime(outages)
        yield locked_games
        if changed := [locked for locked in locked_games.values() if locked.events]:
            _save(changed)
            transaction.on_commit(lambda: _after_commit(changed))


@contextmanager
def lock_game(game_id: str, now: int | None = None) -> Iterator[LockedGame]:
    with lock_games([game_id], now) as locked_games:
        yield locked_games[game_id]


def _save(changed: list[LockedGame]) -> None:
    events = [
        queries.EventRow(locked.game.pk, event["seq"], Event.VERSION, event, digest)
        for locked in changed
        for event in locked.events
        for digest in [locked.command_digests.get(event["seq"], "")]
    ]
    queries.save(events, [*map(_row_of, changed)])
    for locked in changed:
        if locked.final_columns:
            Game.objects.filter(pk=locked.game.pk).update(deadline=None, **locked.final_columns)
        if locked.game.is_correspondence:
            signals.correspondence_changed.send(Game, locked=locked)


def _row_of(locked: LockedGame) -> queries.GameRow:
    state, game = locked.state, locked.game
    # An ended game loses its deadline together with gaining its result, as a constraint demands.
    deadline = state.deadline or game.deadline
    to_move = state.to_move.value if state.to_move else ""
    summary = state.seq, state.moves, to_move, *state.position.board.score
    return queries.GameRow(*summary, deadline, game.last_outage_id, game.refunded_until, game.pk)


def _after_commit(changed: list[LockedGame]) -> None:
    for locked in changed:
        state_cache.store(locked.game.pk, locked.state)
    # A listener's failure is logged, and must not turn a committed move into a refusal.
    events = {locked.game.pk: locked.events for locked in changed}
    signals.events_committed.send_robust(Game, events=events)
