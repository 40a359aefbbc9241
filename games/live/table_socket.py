"""The table's socket, as docs/protocol.md describes it."""

import asyncio
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qs

from games import commands, instants, previews, states
from games.descriptions import table_json
from games.live import database, sockets
from games.live.hub import hub
from games.live.rooms import Broadcast, Follower
from games.live.tasks import spawn
from games.models import Event, Game
from games.refusals import Refusal
from games.services import heartbeat
from games.services.play import Submission
from kropki import Colour, Variant
from kropki.serial import Json, hints_json

_REFUSALS_REMEMBERED = 16


class _Arrival(NamedTuple):
    table: Json
    events: list[Json]
    to_move: str
    was_away: bool


class TableSocket(Follower):
    async def opened(self) -> None:
        self._sending = asyncio.Lock()
        self._submitting = asyncio.Lock()
        self._refused: dict[str, Refusal] = {}
        self._presence: Json | None = None
        self.room = self.game_id = self.scope["url_route"]["kwargs"]["game_id"]
        after = parse_qs(self.scope["query_string"].decode()).get("after", ["0"])[0]
        if not re.fullmatch("[0-9]{1,9}", after):
            refusal = Refusal.because("bad-message", fault="after: a whole number is needed")
            return await self.turn_away(refusal, sockets.CLOSE_BAD_ADDRESS)
        try:
            arrival = await database.read(_arrive, self.game_id, self.user_id, int(after))
        except Game.DoesNotExist:
            return await super().opened()
        except database.UNAVAILABLE:
            return await self.turn_away(Refusal.because("unavailable"), sockets.CLOSE_TRY_AGAIN)
        if arrival.was_away:
            with suppress(*database.UNAVAILABLE):
                await database.write(heartbeat.mark_return, self.game_id, arrival.table["you"])
        return await self._sit_down(arrival)

    async def _sit_down(self, arrival: _Arrival) -> None:
        table = arrival.table
        self.seq, self.colour = table["seq"], table["you"]
        self._wants_hints = bool(self.colour) and table["variant"] == Variant.TERRITORY
        # Held from before joining, so that no newer event overtakes these.
        async with self._sending:
            hub.join_table(self)
            for event in arrival.events:
                await self.say({"type": "event", **event})
            await self.say({"type": "table", **table, "now": instants.now()})
        self._offer_hints(arrival.to_move)

    def closed(self) -> None:
        hub.leave_table(self)

    def chatted(self) -> None:
        hub.publish_chat(self.room)

    async def forward(self, events: list[Broadcast]) -> None:
        async with self._sending:
            for event, text in events:
                if event["seq"] == self.seq + 1:
                    self.seq += 1
                    await self.say_text(text)
                    if event["kind"] == "end":
                        hub.chat.mark_stale(self.room)
                    if event is events[-1].event:
                        self._offer_hints(event["turn"])

    async def show_presence(self, presence: Json) -> None:
        if presence != self._presence:
            self._presence = presence
            await self.say({"type": "presence", **presence})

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
                    seen = await database.read(previews.preview, self.game_id, colour, request.kind)
                    await self.say({"type": "preview", "id": request.id, **seen})
                else:
                    await self._submit(colour, request, arrived)
            except Refusal as refusal:
                if refusal.reason != "unavailable":
                    self._refused[request.id] = refusal.with_traceback(None)
                if len(self._refused) > _REFUSALS_REMEMBERED:
                    del self._refused[next(iter(self._refused))]
                await self.refuse(request.id, refusal)
            except database.UNAVAILABLE:
                await self.refuse(request.id, Refusal.because("unavailable"))

    async def _submit(self, colour: Colour, command: commands.Command, arrived: int) -> None:
        submission = Submission(self.game_id, colour, command, arrived, self.lag)
        receipt = await hub.committer.submit(submission)
        if isinstance(receipt, Refusal):
            raise receipt
        await self.say({"type": "ack", "id": command.id, "seq": receipt.seq})
        hub.publish(self.game_id, receipt.events)

    def _offer_hints(self, to_move: str | None) -> None:
        if self._wants_hints and to_move == self.colour:
            spawn(self._send_hints())

    async def _send_hints(self) -> None:
        state = states.cached(self.game_id, self.seq)
        state = state or await database.read(states.latest, self.game_id)
        if state.to_move is self.colour:
            hints = hints_json(state.position)
            await self.say({"type": "hints", "position": state.position_seq, **hints})


def _arrive(game_id: str, user_id: int | None, after: int) -> _Arrival:
    game = Game.objects.with_players().get(pk=game_id, is_imported=False)
    events, colour = Event.between(game_id, after, game.seq), game.colour_of(user_id)
    was_away = bool(colour and game.sides.of(colour).away_since)
    return _Arrival(table_json(game, user_id), events, game.to_move, was_away)
