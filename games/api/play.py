"""One's running games, and commands for them without a socket."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from ninja import Router

from accounts import rate_limits
from accounts.api import PLAY, READ, caller
from accounts.models import Token
from games.api import schemas
from games.live import chat_queue
from games.lobby.serializers import games_json
from games.models import Game
from games.play import commands, parsing, previews, token_rules
from games.play.refusals import GameRefusal
from games.play.submissions import Submission
from games.play.wire import Ack, PreviewAnswer
from kropki import Colour
from kropki.serial import Json
from realtime.hub import hub
from runtime import page_slots, timestamps
from runtime.errors import Refusal, as_json

router = Router(tags=["Playing"])


def _schema_of(kind: type[commands.Request]) -> Json:
    schema = kind.model_json_schema()
    if kind is commands.Offer:
        # A reference inside a route would be read from the root of the whole document.
        schema["properties"]["kind"] = schema.pop("$defs")["OfferKind"]
    return schema | {"required": ["type", *schema["required"]]}


_BODY = {"application/json": {"schema": {"oneOf": [*map(_schema_of, commands.REQUESTS)]}}}


@router.get("/me/games", auth=READ, response=schemas.OwnGames)
def list_own_games(request: HttpRequest) -> schemas.OwnGames:
    """Your running games"""
    user = caller(request)
    colours = dict(user.seats.filter(ended_at=None).values_list("game", "colour"))
    found = games_json(list(colours))
    return {"games": [{**state, "you": Colour(colours[game.pk])} for game, state in found]}


@router.post(
    "/games/{slug:game_id}/commands",
    auth=PLAY,
    response=Ack | PreviewAnswer,
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
)
def send_command(request: Any, game_id: str) -> Ack | PreviewAnswer | JsonResponse:
    """Send one command of the table's socket

    It is carried out once for each `id`, so after a timeout or a 503 send it again.
    """
    try:
        return _answer(request.auth, game_id, request.body)
    except Refusal as refusal:
        return as_json(refusal, parsing.id_in(request.body))


def _answer(token: Token, game_id: str, body: bytes) -> Ack | PreviewAnswer:
    arrived = timestamps.now_ms()
    game = Game.objects.played_here().filter(pk=game_id).first()
    if game is None:
        raise GameRefusal("not-found")
    _count_against_rate(token, game)
    message, colour = parsing.parse_message(body), game.colour_of(token.user_id)
    if isinstance(message, commands.Ping | commands.Echo):
        raise GameRefusal("bad-message", fault=f"type: {message.type} is for sockets")
    token_rules.check_may_send(token, message, is_rated=game.is_rated)
    if isinstance(message, commands.Chat):
        page_slots.run_on_loop(_chat, token.user_id, game_id, colour, message)
        return {"type": "ack", "id": message.id}
    if colour is None:
        raise GameRefusal("not-a-player")
    if isinstance(message, commands.Preview):
        return previews.preview(game_id, colour, message)
    seq = page_slots.run_on_loop(_commit, Submission(game_id, colour, message, arrived))
    return {"type": "ack", "id": message.id, "seq": seq}


def _count_against_rate(token: Token, game: Game) -> None:
    """An account's commands for one game have the rate of one socket."""
    try:
        rate_limits.hit("messages", str(token.user_id), game.pk)
    except rate_limits.RateLimitExceeded as error:
        raise GameRefusal.too_many_messages(error.rate) from None


# These run on the event loop, where the sockets' commands go the same way.


async def _commit(submission: Submission) -> int:
    answer = await hub.committer.submit(submission)
    if isinstance(answer, Refusal):
        raise answer
    return answer.seq


async def _chat(user_id: int, game_id: str, colour: Colour | None, chat: commands.Chat) -> None:
    await chat_queue.post(user_id, game_id, colour, chat)
    hub.publish_chat(game_id)
