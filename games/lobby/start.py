"""The one way that a game begins."""

from functools import partial
from random import SystemRandom

from django.db import transaction

from accounts.models import User
from games.lobby import stakes
from games.models import Computer, Game, Invitation, Seat, Seek, Source, StartingPosition, Terms
from games.models.game import TournamentRound
from games.play.downtime import latest_outage_id
from games.play.policy import policy_of
from games.signals import game_started, notify_lobby_changed
from kropki import Colour, Options
from kropki.clock import TimeControl
from kropki.colours import ByColour
from kropki.notation import write_points
from kropki.position import Position
from kropki.starts import SetUp, set_up
from runtime import timestamps


@transaction.atomic
def start_game(
    options: Options,
    control: TimeControl | None,
    players: ByColour[User | Computer],
    now: int,
    dots: SetUp | None = None,
    *,
    source: Source = Source.INVITATION,
    is_private: bool = False,
    is_rated: bool = False,
    starting_position: StartingPosition | None = None,
    tournament: TournamentRound | None = None,
) -> Game:
    """Stores a new game with its seats. `dots` or `starting_position` replaces the set-up.

    A game in a `tournament` or against the computer needs no `source`.
    """
    computer = next((side for side in Colour if isinstance(players.of(side), Computer)), "")
    if starting_position:
        opening = starting_position.opening
    else:
        dots = dots or set_up(options, SystemRandom())
        opening = Position.opening(options, dots, options.first_to_move)
    board = opening.board
    game = Game(
        **Terms.columns(options, control),
        **(tournament or TournamentRound())._asdict(),
        source=Source.TOURNAMENT if tournament else Source.COMPUTER if computer else source,
        is_private=is_private,
        starting_position=starting_position,
        is_rated=is_rated and not starting_position and stakes.can_be_rated(options, *players),
        computer=computer,
        blue_set_up=write_points(board.grid.points(board.dots.blue)),
        red_set_up=write_points(board.grid.points(board.dots.red)),
        set_up_realms=starting_position.realms if starting_position else None,
        blue_score=board.score.blue,
        red_score=board.score.red,
        first_to_move=opening.to_move,
        to_move=opening.to_move,
        started_at=timestamps.to_datetime(now),
        last_outage_id=latest_outage_id(),
        refunded_until=now,
    )
    game.deadline = now + policy_of(game).first_move_ms
    game.save(force_insert=True)
    seat = partial(Seat, game=game, is_correspondence=game.is_correspondence)
    seats = [
        seat(colour=colour, user=player, name=player.nick)
        if isinstance(player, User)
        else seat(colour=colour, level=player.level)
        for colour, player in zip(Colour, players, strict=True)
    ]
    user_ids = [player.pk for player in players if isinstance(player, User)]
    stakes.use_current_ratings(game, seats)
    Seat.objects.bulk_create(seats)
    if not (game.is_correspondence or computer):
        Seek.objects.filter(user__in=user_ids, game=None).update(game=game, no_show="")
        # Another would start a second clock, at a table that the player is not looking at.
        live = Invitation.objects.filter(inviter__in=user_ids, days=0)
        live.withdraw(Invitation.Cause.GAME_BEGAN)
    game_started.send(Game, game=game, now=now)
    notify_lobby_changed()
    return game


def seated(
    player: User, colour: Colour | None, opponent: User | Computer
) -> ByColour[User | Computer]:
    """Puts the player on `colour`, or on one drawn by lot, and the opponent on the other."""
    is_blue = (colour or SystemRandom().choice([*Colour])) is Colour.BLUE
    return ByColour(player, opponent) if is_blue else ByColour(opponent, player)
