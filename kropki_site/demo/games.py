"""Sample games: rated ones from the past, and those that are under way."""

from datetime import timedelta
from itertools import combinations, cycle

from accounts.models import User
from games.lobby.start import start_game
from games.models import Game, Seat
from games.play import offers, turns
from games.play.choice import Choice
from games.play.locking import LockedGame, lock_game
from games.play.presence import room_of
from games.ratings.services import ratings_of
from kropki import Colour, Options, Start, Variant
from kropki.clock import TimeControl
from kropki.colours import ByColour
from kropki.notation import write_point
from kropki.results import Ending, Result
from kropki_site.demo import moves
from kropki_site.demo.cast import Cast
from runtime import timestamps

CLOCK = TimeControl(180_000, increment=15_000)
_SHARE_OF_BOARD_PLAYED = 0.35
_REGULARS = {Variant.TERRITORY: 0, Variant.NO_TERRITORY: 1, Variant.OLD_STANDARD: 4}
"""Each leaderboard has four players at least, from this rank on."""


def start(
    cast: Cast, blue: User, red: User, variant: Variant, side: int, control: TimeControl | None
) -> Game:
    options = Options(variant, side, side, Start.CROSS)
    return start_game(options, control, ByColour(blue, red), cast.now_ms, is_rated=bool(control))


def play(cast: Cast, game: Game, dots: int | None = None) -> None:
    """Places so many dots, or with None plays the game to its end. The cast's clock runs on."""
    usual = int(game.width * game.height * _SHARE_OF_BOARD_PLAYED) + cast.random.randint(-8, 8)
    alertness = {Colour(seat.colour): cast.alertness(seat.user_id) for seat in game.sides}
    # One lock for all the moves, which is several times faster than a command for each.
    with lock_game(game.pk, cast.now_ms) as locked:
        dot = None
        for _ in range(dots or usual):
            locked.now += cast.random.randint(2000, 14_000)
            position = locked.state.position
            dot = moves.choose(position, dot, alertness[position.to_move], cast.random)
            turns.move(locked, position.to_move, Choice(move=write_point(dot), enclose_all=True))
        if dots is None:
            _finish(locked)
    cast.now = timestamps.to_datetime(locked.now)


def play_and_chat(cast: Cast, blue: User, red: User, variant: Variant, side: int) -> Game:
    game = start(cast, blue, red, variant, side, CLOCK)
    cast.say(blue, "Good luck!", room_of(game.pk))
    cast.say(red, "Have fun!", room_of(game.pk))
    play(cast, game)
    cast.say(red, "Thanks for the game.", room_of(game.pk))
    cast.say(cast.staff, "That fight in the middle is worth a replay.", room_of(game.pk))
    return Game.objects.get(pk=game.pk)


def establish_ratings(cast: Cast) -> None:
    """Has each rule set's regulars play until their ratings will be on its leaderboard."""
    next_week = cast.today + timedelta(weeks=1)
    for variant, first in _REGULARS.items():
        regulars = cast.players[first : first + 4]
        user_ids, pairs = [player.pk for player in regulars], cycle(combinations(regulars, 2))
        while any(each.is_provisional_at(next_week) for each in ratings_of(user_ids, variant)):
            blue, red = cast.random.sample(next(pairs), 2)
            play(cast, start(cast, blue, red, variant, 11, CLOCK))
            cast.wait(hours=3)


def start_correspondence(cast: Cast) -> None:
    """The host is to move in two of the three."""
    for opponent, variant, dots in zip(cast.players[2:5], Variant, (70, 56, 41), strict=True):
        game = start(cast, cast.host, opponent, variant, 20, TimeControl.correspondence(14))
        play(cast, game, dots)
        cast.say(opponent, "Take your time, I move in the evenings.", room_of(game.pk))


def start_live(cast: Cast) -> None:
    """These have no clock, since nobody is there to move."""
    for blue, red, variant in zip(cast.players[2::2], cast.players[3::2], Variant, strict=True):
        game = start(cast, blue, red, variant, 20, None)
        cast.say(blue, "No clock, so let's think.", room_of(game.pk))
        play(cast, game, 110)
        # The lobby hides a game whose players have left, so they count as leaving at its deadline.
        game.refresh_from_db()
        Seat.objects.filter(game=game).update(away_since=game.deadline)


def _finish(locked: LockedGame) -> None:
    """Ends by the score, as the rules provide. Where the leader cannot STOP, the other resigns."""
    position = locked.state.position
    lead = position.board.score.lead
    leader = Colour.BLUE if lead > 0 else Colour.RED
    if kind := offers.ENDING_OFFERS.get(position.options.variant):
        offers.make(locked, leader, kind, replaces=0)
        offers.accept(locked, leader.opponent, locked.state.seq)
    elif lead and position.after(position.judge_stop(leader)).board.score.lead * lead <= 0:
        locked.end(Result(Ending.RESIGNATION, leader))
    else:
        turns.stop(locked, leader)
        turns.stop(locked, leader.opponent)
