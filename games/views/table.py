import re
from collections.abc import Mapping
from random import randint

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user, has_session_cookie
from chat.access import may_read
from chat.models import Line
from games import labels
from games.correspondence import private_boards
from games.history import originals
from games.history.boards import board_context
from games.history.files import file_response
from games.history.trees import final_clocks, tree_before_play, tree_of
from games.lobby import computer_games, no_shows, rematches, stakes
from games.models import Game, Seat
from games.play import state_cache
from games.play.events import load_events
from games.play.policy import policy_of
from games.play.presence import room_of
from games.play.serializers import table_json
from games.views.lookup import find_game
from kropki.tree_json import tree_json
from runtime import database, ids, page_slots

MIN_CROWD = 20
_MS_FOR_EACH_IN_CROWD, _MAX_CROWD_MS = (40, 100), 30_000
_TIMES = {"at", "clock", "deadline"}
_TABLE_PATH = re.compile(rf"/games/([A-Za-z0-9]{{{ids.LENGTH}}})/")


def game_asked_for(request: HttpRequest) -> str | None:
    """The game's id, if this may be a player's request for their table. It makes no query."""
    path = _TABLE_PATH.fullmatch(request.path)
    return path[1] if path and request.method == "GET" and has_session_cookie(request) else None


def is_playing(request: HttpRequest, game_id: str) -> bool:
    """Whether the session is a player's in that live game. This only chooses a queue."""
    try:
        session = SessionStore(request.COOKIES[settings.SESSION_COOKIE_NAME])
        user_id = session.get(auth.SESSION_KEY)
        return bool(user_id) and Seat.objects.live().filter(game=game_id, user=user_id).exists()
    except database.UNAVAILABLE:
        return False


@require_safe
@never_cache
def game(request: HttpRequest, game_id: str) -> HttpResponse:
    """The table while the game goes on, and its replay afterwards."""
    found = find_game(request, game_id)
    stakes.set_current_ratings([found])
    user = authenticated_user(request)
    user_id = user.pk if user else None
    you = found.colour_of(user_id)
    private_board = (
        private_boards.of(found, user) if user and you and found.is_correspondence else None
    )
    context = {
        "game": found,
        "you": you,
        "policy": policy_of(found),
        "private_board": private_board,
        "next_levels": computer_games.next_levels(found, you),
        "has_chat": _has_chat(found, user_id),
        # Neither's profile opens for the other.
        "are_strangers": found.has_pupil and not found.classroom(),
        "chat_classroom": user and user.classroom_id,
        "no_rematch": you and not found.tournament_id and rematches.refusal_of(found, you),
        "became_casual": you and stakes.became_casual(found),
    }
    if found.ended_at:
        board = board_context(request, tree_of(found)) | originals.page_context(user, found)
        board["board_data"]["final_clocks"] = final_clocks(found)
        return render(request, "games/replay.html", context | board)
    page_data: dict[str, object] = {
        "table": table_json(found, user_id),
        "events": _events_for_page(found),
        "endings": labels.endings_of(found),
        "causes": labels.DEPARTURES,
        "timeToComeMs": no_shows.time_to_come_ms(found) if you else None,
    }
    if private_board:
        page_data["lines"] = private_board.lines_at(state_cache.state_of(found).position_seq)
    if private_board or not you:
        # What the server needs to judge a variation.
        page_data["tree"] = tree_json(tree_before_play(found))
    at_stake = stakes.for_game(found, you)
    live: dict[str, object] = {"page_data": page_data, "stakes": at_stake}
    if you and (crowd := page_slots.queue_length()) >= MIN_CROWD:
        # The lobby's socket brings the other three, and reads them for many players together.
        live |= {
            "crowd_ms": _crowd_ms(crowd),
            "unread": {"here": 0},
            "place_in_queue": "",
            "unread_messages": 0,
        }
    return render(request, "games/table.html", context | live)


def _events_for_page(found: Game) -> list[Mapping[str, object]]:
    """Only the last keeps its times. The page reads no others, and they compress badly."""
    events = load_events(found.id, 0, found.seq) if found.seq else []
    earlier = ({key: value for key, value in e.items() if key not in _TIMES} for e in events[:-1])
    return [*earlier, *events[-1:]]


def _has_chat(found: Game, user_id: int | None) -> bool:
    key = room_of(found.pk)
    if found.is_imported or (found.has_pupil and not may_read(key, user_id)):
        return False
    # Games against the computer had one in earlier releases.
    return not found.computer or Line.objects.filter(chat=key).exists()


def _crowd_ms(crowd: int) -> int:
    """How long a table's other sockets wait: until the crowd is seated, and a random while."""
    return min(crowd * randint(*_MS_FOR_EACH_IN_CROWD), _MAX_CROWD_MS)


@require_safe
def game_file(request: HttpRequest, game_id: str, kind: str) -> HttpResponse:
    found = find_game(request, game_id)
    tree = tree_of(found)
    day = found.imported.recorded_date if found.is_imported else tree.facts["DT"]
    return file_response(request, tree, f"{found.title}, {day}", kind)
