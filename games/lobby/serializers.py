"""A player's invitations and running games, as the API and the account's socket give them."""

from collections.abc import Collection

from django.db.models import F

from games.models import Event, Game, Invitation, Terms
from games.play.events import GameEvent, decode
from games.play.serializers import time_control_json
from games.play.state import State
from kropki.serial import Json
from kropki.tree_json import TERMS
from runtime import timestamps

_FROM_SUMMARY = ("seq", "position", "moves", "turn", "score", "clock", "deadline", "offer")


def terms_json(terms: Terms) -> Json:
    return {
        **{name: getattr(terms, name) for name in ("id", *TERMS)},
        "time_control": time_control_json(terms),
        "rated": terms.is_rated,
        "private": terms.is_private,
        "from_position": terms.starting_position_id is not None,
    }


def invitation_json(invitation: Invitation, reader_id: int | None) -> Json:
    people = [each for each in (invitation.inviter, invitation.invitee) if each]
    # A game's id is all that its page needs.
    shows_games = not invitation.is_private or _is_player(invitation, reader_id)
    is_expired = invitation.status == Invitation.Status.OPEN and not invitation.is_open
    return terms_json(invitation) | {
        "status": "expired" if is_expired else invitation.status,
        "inviter": invitation.inviter.nick,
        "invitee": invitation.invitee.nick if invitation.invitee else None,
        "bots": [each.nick for each in people if each.is_bot],
        "audience": invitation.audience,
        "colour": invitation.colour,
        "start": invitation.start,
        "rematch_of": invitation.rematch_of_id if shows_games else None,
        "expires_at": timestamps.from_datetime(invitation.expires_at),
        "game": invitation.game_id if shows_games else None,
    }


def _is_player(invitation: Invitation, user_id: int | None) -> bool:
    if user_id and user_id in (invitation.inviter_id, invitation.invitee_id):
        return True
    return bool(invitation.game and invitation.game.colour_of(user_id))


def games_json(game_ids: Collection[str]) -> list[tuple[Game, Json]]:
    """Each game with where it stands, oldest first, in three queries. Add `you` for a reader."""
    rows = Event.objects.filter(game__in=game_ids, seq=F("game__seq"))
    last = {pk: decode(*row) for pk, *row in rows.values_list("game", "version", "data")}
    games = Game.objects.filter(pk__in=game_ids).with_players().order_by("started_at")
    return [(game, _game_json(game, last.get(game.pk))) for game in games]


def _game_json(game: Game, last: GameEvent | None) -> Json:
    summary: Json = dict(last or State.at_start(game).summary())
    return terms_json(game) | {
        "players": {seat.colour: seat.nick for seat in game.sides},
        "bots": game.bot_nicks,
        "event": game.tournament_id or None,
        **{name: summary[name] for name in _FROM_SUMMARY},
        # From the event too, since the row was read later and may be newer.
        **{name: summary.get(name) for name in ("result", "ending", "winner")},
    }
