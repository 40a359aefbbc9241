"""A player's invitations and running games, as the API and the account's socket give them."""

from collections.abc import Collection
from typing import Annotated, Literal, cast

from django.db.models import F
from pydantic import Field

from games import models
from games.models import Event, Game
from games.play import wire
from games.play.events import GameEvent, Summary, decode, load_events
from games.play.serializers import seated_json, terms_json
from games.play.state import State
from kropki import Start
from runtime import timestamps

_Status = Literal["open", "accepted", "declined", "cancelled", "expired"]
_ColourChoice = Literal["random", "blue", "red"]


class Invitation(wire.Terms):
    status: _Status
    inviter: str
    invitee: str | None
    bots: wire.Bots
    audience: models.Invitation.Audience
    colour: Annotated[_ColourChoice, Field(description="The inviter's.")]
    start: Start
    rematch_of: Annotated[str | None, Field(description="A game's id.")]
    answer_to: Annotated[str | None, Field(description="The invitation that it counters.")]
    expires_at: Annotated[int, Field(description="In milliseconds from 1970.")]
    game: Annotated[str | None, Field(description="The id of its game, once it is accepted.")]


def invitation_json(invitation: models.Invitation, reader_id: int | None) -> Invitation:
    people = [each for each in (invitation.inviter, invitation.invitee) if each]
    # A game's id is all that its page needs.
    shows_rematch = not invitation.is_private or _is_player(invitation, reader_id)
    game = invitation.game_for(reader_id)
    is_expired = invitation.status == invitation.Status.OPEN and not invitation.is_open
    return {
        **terms_json(invitation),
        "status": "expired" if is_expired else cast(_Status, invitation.status),
        "inviter": invitation.inviter.nick,
        "invitee": invitation.invitee.nick if invitation.invitee else None,
        "bots": [each.nick for each in people if each.is_bot],
        "audience": invitation.Audience(invitation.audience),
        "colour": cast(_ColourChoice, invitation.colour),
        "start": Start(invitation.start),
        "rematch_of": invitation.rematch_of_id if shows_rematch else None,
        "answer_to": invitation.answer_to_id,
        "expires_at": timestamps.from_datetime(invitation.expires_at),
        "game": game.pk if game else None,
    }


def _is_player(invitation: models.Invitation, user_id: int | None) -> bool:
    if user_id and user_id in (invitation.inviter_id, invitation.invitee_id):
        return True
    return bool(invitation.game and invitation.game.colour_of(user_id))


def games_json(game_ids: Collection[str]) -> list[tuple[Game, wire.GameState]]:
    """Each game with where it stands, oldest first, in three queries. Add `you` for a reader."""
    rows = Event.objects.filter(game__in=game_ids, seq=F("game__seq"))
    last = {pk: decode(*row) for pk, *row in rows.values_list("game", "version", "data")}
    games = Game.objects.filter(pk__in=game_ids).with_players().order_by("started_at")
    return [(game, _game_json(game, last.get(game.pk))) for game in games]


def _game_json(game: Game, last: GameEvent | None) -> wire.GameState:
    if game.ended_at and not last:
        # Its events are packed.
        [last] = load_events(game.pk, game.seq - 1, game.seq)
    summary = last or State.at_start(game).summary()
    # The outcome is the event's too, since the row was read later and may be newer.
    names = *Summary.__annotations__, "result", "ending", "winner"
    return cast(
        wire.GameState, {**seated_json(game), **{name: summary.get(name) for name in names}}
    )
