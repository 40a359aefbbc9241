"""The table's socket, as docs/programs/protocol.md describes it."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import NamedTuple, get_args

from accounts.models import Token, User
from chat.consumer import ChatConsumer, ChatRoom
from games.live.services import committer, computer
from games.live.table_room import TableRoom
from games.models import Game
from games.play import commands, downtime, presence, previews, state_cache, timeouts
from games.play.committer import PASSING_REFUSALS
from games.play.events import GameEvent, load_events
from games.play.refusals import GameRefusal
from games.play.serializers import table_json
from games.play.submissions import Submission, check_token_may_send
from games.play.wire import Ack, GameCommand, Table, TableHints
from kropki import Colour, Variant
from kropki.serial import Json, hints_json
from realtime.consumer import Message
from realtime.hub import hub
from realtime.messages import Request
from realtime.numbered import Numbered, NumberedConsumer
from runtime import database, timestamps
from runtime.background import spawn
from runtime.errors import Refusal

_MAX_REFUSALS_KEPT = 16


class _Snapshot(NamedTuple):
    table: Table
    events: list[GameEvent]
    to_move: str
    was_away: bool
    is_owed_time: bool


class TableConsumer(NumberedConsumer, ChatConsumer):
    route = "ws/games/<slug:id>/"
    room_class = TableRoom
    admits_pupils = True
    role: Colour | None
    room: TableRoom
    _is_rated = False
    _follows_count = False

    def __init__(self) -> None:
        super().__init__()
        self._submitting = asyncio.Lock()
        self._refused: dict[str, Refusal] = {}

    async def admit(self, address: Json) -> str:
        game_id: str = address["id"]
        load = partial(_load, game_id, self.user_id, self.is_pupil, self.query.after)
        snapshot = await database.read(load)
        if snapshot.is_owed_time:
            await database.write(timeouts.refund_downtime, [game_id])
            snapshot = await database.read(load)
        if snapshot.was_away and (colour := snapshot.table["you"]):
            with suppress(*database.UNAVAILABLE):
                await database.write(presence.mark_returned, game_id, colour)
        self._snapshot = snapshot
        return game_id

    async def on_open(self) -> None:
        table, events, to_move, *_ = self._snapshot
        del self._snapshot
        self.take_role(table["you"])
        self.seq, self._is_rated = table["seq"], table["rated"]
        self._wants_hints = bool(self.role) and table["variant"] == Variant.TERRITORY
        is_allowed = table["live_count"] or not self.role
        self._may_follow_count = is_allowed and table["variant"] == Variant.TERRITORY
        computer.on_game_changed(self.room.id, is_new=self.seq == 0)
        # So that no newer event overtakes these.
        async with self.sending:
            for event in events:
                await self.send_json({"type": "event", **event})
            await self.send_json({**table, "now": timestamps.now_ms()})
        self._send_hints_if_wanted(to_move)
        await super().on_open()

    def on_close(self) -> None:
        if self.role:
            hub.linger(self.visitor)

    def on_forwarded(self, message: Numbered, *, is_last: bool) -> None:
        # The players may now read the spectators' lines.
        if message["kind"] == "end" and (chat := ChatRoom.opened.get(self.room.key)):
            chat.mark_stale()
        if is_last:
            self._send_hints_if_wanted(message["turn"])
            if self._follows_count:
                spawn(self._send_count())

    def check_token(self, token: Token, request: Request) -> None:
        check_token_may_send(token, request, is_rated=self._is_rated)

    async def _play(self, request: GameCommand, arrived: int) -> Message:
        if (colour := self.role) is None:
            raise GameRefusal("not-a-player")
        async with self._submitting:
            if earlier := self._refused.get(request.id):
                raise earlier
            try:
                if isinstance(request, commands.Preview):
                    return await database.read(previews.preview, self.room.id, colour, request)
                return await self._submit(colour, request, arrived)
            except Refusal as refusal:
                if refusal.code not in PASSING_REFUSALS:
                    self._refused[request.id] = refusal
                if len(self._refused) > _MAX_REFUSALS_KEPT:
                    del self._refused[next(iter(self._refused))]
                raise

    async def _follow_count(self, request: commands.FollowCount, arrived: int) -> None:
        if not self._may_follow_count:
            raise GameRefusal("no-live-count")
        self._follows_count = request.on
        if request.on:
            await self.send_json(await self.room.count_at(self.seq))

    handlers = {**dict.fromkeys(get_args(GameCommand), _play), commands.FollowCount: _follow_count}

    async def _send_count(self) -> None:
        with suppress(*database.UNAVAILABLE):
            await self.send_json(await self.room.count_at(self.seq))

    async def _submit(self, colour: Colour, command: commands.Command, arrived: int) -> Ack:
        submission = Submission(self.room.id, colour, command, arrived, self.lag_ms)
        receipt = await committer.submit(submission)
        return {"type": "ack", "id": command.id, "seq": receipt.seq}

    def _send_hints_if_wanted(self, to_move: str | None) -> None:
        if self._wants_hints and to_move == self.role:
            spawn(self._send_hints())

    async def _send_hints(self) -> None:
        state = state_cache.cached(self.room.id, self.seq)
        state = state or await database.read(state_cache.latest, self.room.id)
        if state.to_move is self.role:
            hints = hints_json(state.position)
            message: TableHints = {"type": "hints", "position": state.position_seq, **hints}
            await self.send_json(message)


def _opens_for(game: Game, user_id: int | None) -> bool:
    user = User.objects.find(user_id)
    return Game.objects.accessible_to(user).filter(pk=game.pk).exists()


def _load(game_id: str, user_id: int | None, is_pupil: bool, after: int) -> _Snapshot:
    game = Game.objects.played_here().with_players().filter(pk=game_id).first()
    if game is None or ((game.has_pupil or is_pupil) and not _opens_for(game, user_id)):
        raise GameRefusal("not-found")
    outages = downtime.outages_after(game.last_outage_id) if game.deadline else []
    events = load_events(game_id, after, game.seq) if after < game.seq else []
    colour = game.colour_of(user_id)
    was_away = bool(colour and game.sides.of(colour).away_since)
    is_owed_time = bool(downtime.refund_for(game, outages).duration_ms)
    return _Snapshot(table_json(game, user_id), events, game.to_move, was_away, is_owed_time)
