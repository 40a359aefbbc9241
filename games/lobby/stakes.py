"""Which games are rated, and what a player stands to win or lose in one."""

from collections.abc import Sequence

from accounts.models import User
from games.models import Computer, Game, Invitation
from games.ratings import services as ratings
from games.ratings.services import Stakes
from kropki import Colour, Options


def can_be_rated(options: Options, *players: User | Computer) -> bool:
    members = [each for each in players if isinstance(each, User) and not each.is_guest]
    return len(members) == len(players) and not options.handicap and not mixes_pupils(*members)


def mixes_pupils(*players: User) -> bool:
    """Pupils are rated only among pupils, or a teacher's own accounts could raise their rating."""
    return len({each.is_pupil for each in players}) > 1


def became_casual(game: Game) -> bool:
    """Whether the game is casual because a guest accepted a rated invitation."""
    return not game.is_rated and Invitation.objects.filter(game=game, is_rated=True).exists()


def for_invitation(invitation: Invitation, player: User | None) -> Stakes | None:
    if not (player and invitation.is_rated and can_be_rated(invitation.options, player)):
        return None
    return ratings.stakes(player.pk, invitation.inviter_id, invitation.variant)


def set_current_ratings(games: Sequence[Game]) -> None:
    """Gives running games' seats the ratings that their results will change. Saves nothing."""
    rated = [game for game in games if game.is_rated and not game.ended_at]
    for variant in {game.variant for game in rated}:
        seats = [seat for game in rated if game.variant == variant for seat in game.sides]
        user_ids = [seat.user_id for seat in seats if seat.user_id]
        for seat, rating in zip(seats, ratings.ratings_of(user_ids, variant), strict=True):
            seat.rating_before, seat.was_provisional = round(rating.value), rating.is_provisional


def for_game(game: Game, colour: Colour | None) -> Stakes | None:
    if not (colour and game.affects_ratings and not game.ended_at):
        return None
    own, other = game.sides.of(colour).user_id, game.sides.of(colour.opponent).user_id
    return ratings.stakes(own, other, game.variant) if own and other else None
