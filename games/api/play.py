"""One's running games, and commands for them without a socket."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from ninja import Router

from accounts import rate_limits
from accounts.api import PLAY, READ, caller
from accounts.models import Token
from chat import queue as chat_queue
from chat.messages import PostLine
from games.api import schemas
from games.live.services import committer
from games.lobby.serializers import games_json
from games.models import Game
from games.play import commands, previews
from games.play.presence import room_of
from games.play.refusals import GameRefusal
from games.play.submissions import Submission, check_token_may_send
from games.play.wire import Ack, PreviewAnswer
from kropki import Colour
from kropki.serial import Json
from realtime.messages import Request, id_in, parse_message
from realtime.refusals import SocketRefusal
from runtime import page_slots, timestamps
from runtime.errors import Refusal, as_json

router = Router(tags=["Playing"])


def _schema_of(kind: type[Request]) -> Json:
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
        return as_json(refusal, id_in(request.body))


def _answer(token: Token, game_id: str, body: bytes) -> Ack | PreviewAnswer:
    arrived = timestamps.now_ms()
    game = Game.objects.accessible_to(token.user).played_here().filter(pk=game_id).first()
    if game is None:
        raise GameRefusal("not-found")
    _count_against_rate(token, game)
    message, colour = parse_message(commands.messages, body), game.colour_of(token.user_id)
    check_token_may_send(token, message, is_rated=game.is_rated)
    if isinstance(message, PostLine):
        page_slots.run_on_loop(chat_queue.post, token.user_id, room_of(game_id), message)
        return {"type": "ack", "id": message.id}
    if colour is None:
        raise GameRefusal("not-a-player")
    if isinstance(message, commands.Preview):
        return previews.preview(game_id, colour, message)
    submission = Submission(game_id, colour, message, arrived)
    receipt = page_slots.run_on_loop(committer.submit, submission)
    return {"type": "ack", "id": message.id, "seq": receipt.seq}


def _count_against_rate(token: Token, game: Game) -> None:
    """An account's commands for one game have the rate of one socket."""
    try:
        rate_limits.hit("messages", str(token.user_id), game.pk)
    except rate_limits.RateLimitExceeded as error:
        raise SocketRefusal.too_many_messages(error.rate) from None
