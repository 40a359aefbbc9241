"""The one way that games begin, singly or many at once."""

from collections.abc import Sequence
from functools import partial
from random import SystemRandom
from typing import TypedDict, Unpack

from django.db import transaction
from django.db.models import OuterRef, Subquery

from accounts.models import User
from accounts.pupils import may_meet
from games.lobby import stakes
from games.models import Computer, Game, Invitation, Seat, Seek, Source, StartingPosition, Terms
from games.models.game import TournamentRound
from games.play.downtime import latest_outage_id
from games.play.policy import policy_of
from games.play.refusals import GameRefusal
from games.signals import games_started, notify_lobby_changed
from kropki import Colour, Options
from kropki.clock import TimeControl
from kropki.colours import ByColour
from kropki.notation import write_points
from kropki.position import Position
from kropki.starts import SetUp, set_up
from runtime import timestamps


class Kind(TypedDict, total=False):
    """What sets a game apart from a public, casual one that began with an invitation."""

    source: Source
    """A game in a tournament or against the computer needs none."""
    is_private: bool
    is_rated: bool
    has_live_count: bool | None
    starting_position: StartingPosition | None
    tournament: TournamentRound


def new_game(
    options: Options,
    control: TimeControl | None,
    players: ByColour[User | Computer],
    dots: SetUp | None = None,
    **kind: Unpack[Kind],
) -> Game:
    """Makes a game with its `sides`, unsaved. `dots` or a starting position replaces the set-up."""
    position, tournament = kind.get("starting_position"), kind.get("tournament")
    computer = next((side for side in Colour if isinstance(players.of(side), Computer)), "")
    if position:
        opening = position.opening
    else:
        dots = dots or set_up(options, SystemRandom())
        opening = Position.opening(options, dots, options.first_to_move)
    board, source = opening.board, kind.get("source", Source.INVITATION)
    can_be_rated = not position and stakes.can_be_rated(options, *players)
    people = [each for each in players if isinstance(each, User)]
    if not (tournament or computer or may_meet(*people)):
        raise GameRefusal("blocked")
    has_pupil = any(each.is_pupil for each in people)
    game = Game(
        **Terms.columns(options, control),
        **(tournament or TournamentRound())._asdict(),
        source=Source.TOURNAMENT if tournament else Source.COMPUTER if computer else source,
        is_private=kind.get("is_private", False) or has_pupil,
        has_pupil=has_pupil or None,
        has_live_count=kind.get("has_live_count"),
        starting_position=position,
        is_rated=kind.get("is_rated", False) and can_be_rated,
        computer=computer,
        blue_set_up=write_points(board.grid.points(board.dots.blue)),
        red_set_up=write_points(board.grid.points(board.dots.red)),
        set_up_realms=position.realms if position else None,
        blue_score=board.score.blue,
        red_score=board.score.red,
        first_to_move=opening.to_move,
        to_move=opening.to_move,
    )
    seat = partial(Seat, game=game, is_correspondence=game.is_correspondence)
    game.sides = ByColour(
        *(
            seat(colour=colour, user=player, name=player.nick)
            if isinstance(player, User)
            else seat(colour=colour, level=player.level)
            for colour, player in zip(Colour, players, strict=True)
        )
    )
    return game


@transaction.atomic
def start_games(games: Sequence[Game], now: int) -> None:
    """Stores what `new_game` has made, and starts the clocks. Many take as few queries as one."""
    started_at, outage_id = timestamps.to_datetime(now), latest_outage_id()
    for game in games:
        game.started_at, game.last_outage_id, game.refunded_until = started_at, outage_id, now
        game.deadline = now + policy_of(game).first_move_ms
    seats = [seat for game in games for seat in game.sides]
    stakes.set_current_ratings(games)
    Game.objects.bulk_create(games)
    Seat.objects.bulk_create(seats)
    _end_waits([game for game in games if not (game.is_correspondence or game.computer)])
    games_started.send(Game, games=games, now=now)
    notify_lobby_changed(*(seat.user_id for seat in seats))


def start_game(
    options: Options,
    control: TimeControl | None,
    players: ByColour[User | Computer],
    now: int,
    dots: SetUp | None = None,
    **kind: Unpack[Kind],
) -> Game:
    game = new_game(options, control, players, dots, **kind)
    start_games([game], now)
    return game


def _end_waits(games: Sequence[Game]) -> None:
    """Another game would start a second clock, at a table that the player is not looking at."""
    if user_ids := [seat.user_id for game in games for seat in game.sides]:
        own = Seat.objects.filter(game__in=games, user=OuterRef("user")).values("game")[:1]
        Seek.objects.filter(user__in=user_ids, game=None).update(game=Subquery(own), no_show="")
        live = Invitation.objects.filter(inviter__in=user_ids, days=0)
        live.withdraw(Invitation.Cause.GAME_BEGAN)


def seated(
    player: User, colour: Colour | None, opponent: User | Computer
) -> ByColour[User | Computer]:
    """Puts the player on `colour`, or on one drawn by lot, and the opponent on the other."""
    is_blue = (colour or SystemRandom().choice([*Colour])) is Colour.BLUE
    return ByColour(player, opponent) if is_blue else ByColour(opponent, player)
