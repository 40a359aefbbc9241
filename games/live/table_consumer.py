"""The table's socket, as docs/programs/protocol.md describes it."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from games.live.rooms import Broadcast, TableSubscriber
from games.models import Game
from games.play import commands, downtime, presence, previews, state_cache, timeouts
from games.play.events import GameEvent, load_events
from games.play.refusals import GameRefusal
from games.play.serializers import table_json
from games.play.submissions import Submission
from kropki import Colour, Variant
from kropki.serial import Json, hints_json
from realtime import consumer
from realtime.hub import hub
from runtime import database, timestamps
from runtime.background import spawn
from runtime.errors import Refusal
from runtime.json_input import Count, StrictModel

_MAX_REFUSALS_KEPT = 16
# The same command may succeed later: the database comes back, or an outage is refunded.
_PASSING_REFUSALS = ("unavailable", "time-is-up")


class _Snapshot(NamedTuple):
    table: Json
    events: list[GameEvent]
    to_move: str
    was_away: bool
    is_owed_time: bool


class _Query(StrictModel):
    after: Count = 0


class TableConsumer(TableSubscriber):
    query_model = _Query

    async def on_open(self) -> None:
        self._sending = asyncio.Lock()
        self._submitting = asyncio.Lock()
        self._refused: dict[str, Refusal] = {}
        self._presence: Json | None = None
        self.room = self.game_id = self.scope["url_route"]["kwargs"]["game_id"]
        if hub.is_cut_off:
            return await self.reject(GameRefusal("unavailable"), consumer.CLOSE_TRY_AGAIN)
        try:
            snapshot = await database.read(_load, self.game_id, self.user_id, self.query.after)
            if snapshot.is_owed_time:
                await database.write(timeouts.refund_downtime, [self.game_id])
                snapshot = await database.read(_load, self.game_id, self.user_id, self.query.after)
        except Game.DoesNotExist:
            return await super().on_open()
        except database.UNAVAILABLE:
            return await self.reject(GameRefusal("unavailable"), consumer.CLOSE_TRY_AGAIN)
        if snapshot.was_away:
            with suppress(*database.UNAVAILABLE):
                await database.write(presence.mark_returned, self.game_id, snapshot.table["you"])
        return await self._join(snapshot)

    async def _join(self, snapshot: _Snapshot) -> None:
        table = snapshot.table
        self.seq, self.colour, self.is_rated = table["seq"], table["you"], table["rated"]
        self._wants_hints = bool(self.colour) and table["variant"] == Variant.TERRITORY
        # Held from before joining, so that no newer event overtakes these.
        async with self._sending:
            hub.join_table(self)
            for event in snapshot.events:
                await self.send_json({"type": "event", **event})
            await self.send_json({"type": "table", **table, "now": timestamps.now_ms()})
        self._send_hints_if_wanted(snapshot.to_move)

    def on_close(self) -> None:
        hub.leave_table(self)

    def on_chat_posted(self) -> None:
        hub.publish_chat(self.room)

    async def forward(self, events: list[Broadcast]) -> None:
        async with self._sending:
            for event, text in events:
                if event["seq"] == self.seq + 1:
                    self.seq += 1
                    await self.send_text(text)
                    if event["kind"] == "end":
                        hub.chat.mark_stale(self.room)
                    if event is events[-1].event:
                        self._send_hints_if_wanted(event["turn"])

    async def show_presence(self, presence: Json) -> None:
        if presence != self._presence:
            self._presence = presence
            await self.send_json({"type": "presence", **presence})

    async def handle(self, request: commands.Command | commands.Preview, arrived: int) -> None:
        if self.colour is None:
            await super().handle(request, arrived)
        elif not hub.is_stopping:
            # Apart from this consumer's loop, so that the next message is stamped as it arrives.
            spawn(self._answer(self.colour, request, arrived))

    async def _answer(
        self, colour: Colour, request: commands.Command | commands.Preview, arrived: int
    ) -> None:
        async with self._submitting:
            try:
                if earlier := self._refused.get(request.id):
                    await self.refuse(request.id, earlier)
                elif isinstance(request, commands.Preview):
                    preview = await database.read(
                        previews.preview, self.game_id, colour, request.kind
                    )
                    await self.send_json({"type": "preview", "id": request.id, **preview})
                else:
                    await self._submit(colour, request, arrived)
            except Refusal as refusal:
                if refusal.code not in _PASSING_REFUSALS:
                    self._refused[request.id] = refusal.with_traceback(None)
                if len(self._refused) > _MAX_REFUSALS_KEPT:
                    del self._refused[next(iter(self._refused))]
                await self.refuse(request.id, refusal)
            except database.UNAVAILABLE:
                await self.refuse(request.id, GameRefusal("unavailable"))

    async def _submit(self, colour: Colour, command: commands.Command, arrived: int) -> None:
        submission = Submission(self.game_id, colour, command, arrived, self.lag_ms)
        receipt = await hub.committer.submit(submission)
        if isinstance(receipt, Refusal):
            raise receipt
        await self.send_json({"type": "ack", "id": command.id, "seq": receipt.seq})

    def _send_hints_if_wanted(self, to_move: str | None) -> None:
        if self._wants_hints and to_move == self.colour:
            spawn(self._send_hints())

    async def _send_hints(self) -> None:
        state = state_cache.cached(self.game_id, self.seq)
        state = state or await database.read(state_cache.latest, self.game_id)
        if state.to_move is self.colour:
            hints = hints_json(state.position)
            await self.send_json({"type": "hints", "position": state.position_seq, **hints})


def _load(game_id: str, user_id: int | None, after: int) -> _Snapshot:
    game = Game.objects.played_here().with_players().get(pk=game_id)
    outages = downtime.outages_after(game.last_outage_id) if game.deadline else []
    events, colour = load_events(game_id, after, game.seq), game.colour_of(user_id)
    was_away = bool(colour and game.sides.of(colour).away_since)
    is_owed_time = bool(downtime.refund_for(game, outages).duration_ms)
    return _Snapshot(table_json(game, user_id), events, game.to_move, was_away, is_owed_time)
