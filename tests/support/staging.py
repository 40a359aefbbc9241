"""Games in a chosen state, for `Server.backstage`."""

import json

from chat import services as chat
from chat.messages import PostLine
from chat.models import Line
from chat.reading import PAGE_SIZE
from games.models import Game, Invitation, Seat
from games.play import commands, submissions, timeouts
from games.play.events import load_events
from games.play.locking import lock_game
from games.play.presence import room_of
from kropki import Colour
from runtime import ids, timestamps
from tests.support import backstage


def game_after(blue, red, options, control, moves, steps):
    """Starts a game, plays the moves in turn, and then sends each (colour, command) of `steps`."""
    for earlier in Game.objects.running().filter(seats__user__nick=blue):
        _submit(earlier.pk, "blue", {"type": "resign"})
    game_id = backstage.start(blue, red, options, control)
    for position, move in enumerate(moves.split()):
        backstage.move(game_id, ("blue", "red")[position % 2], position, move)
    for colour, command in steps:
        _submit(game_id, colour, command)
    return game_id


def _submit(game_id, colour, command):
    parsed = commands.messages.validate_json(json.dumps({"id": ids.new_id(), **command}))
    submissions.submit(submissions.Submission(game_id, Colour(colour), parsed, timestamps.now_ms()))


def overfill_chat(game_id):
    """Has Blue write more lines than one page holds."""
    blue = Seat.objects.get(game=game_id, colour="blue").user_id
    for number in range(PAGE_SIZE + 1):
        request = PostLine(type="chat", id=str(number), text=f"Line {number}")
        chat.store(chat.new_line(blue, room_of(game_id), request))


def effects(game_id):
    """The kinds of a game's events, then its chat lines, then the states of its rematches."""
    game = Game.objects.get(pk=game_id)
    events = load_events(game_id, 0, game.seq)
    rematches = Invitation.objects.filter(rematch_of=game).values_list("status", flat=True)
    return [
        *(event.get("ending", event["kind"]) for event in events),
        *["chat"] * Line.objects.filter(chat=room_of(game.pk)).count(),
        *(f"rematch {status}" for status in rematches),
    ]


def move_after(game_id, colour, move, milliseconds):
    """Places a dot that long after the running clock began."""
    last = load_events(game_id, 0, Game.objects.get(pk=game_id).seq)[-1]
    command = commands.Move(id=ids.new_id(), position=last["position"], move=move)
    at = last["clock"]["starts_at"] + milliseconds
    submissions.submit(submissions.Submission(game_id, Colour(colour), command, at))


def run_out_of_time(game_id):
    later = Game.objects.get(pk=game_id).deadline + 2 * timeouts.SWEEP_GRACE_MS
    timeouts.end_if_overdue([game_id], later, later)


def mark_absent(game_id, colour):
    """As if the player had left an hour ago."""
    seat = Seat.objects.filter(game=game_id, colour=colour)
    seat.update(away_since=timestamps.now_ms() - 3_600_000)


def make_up_for_downtime(game_id):
    """Stores the event of a restart in one game, and leaves the server's other games alone."""
    with lock_game(game_id, timestamps.now_ms()) as locked:
        locked.events.append({"kind": "downtime", "time_given": 0, **locked.advance(locked.state)})
