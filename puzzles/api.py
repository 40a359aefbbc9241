from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema

from kropki.puzzles.puzzle import Theme
from kropki.serial import Json
from puzzles.models import Puzzle

router = Router(tags=["Puzzles"])


class DailyPuzzle(Schema):
    id: str
    sgf: str = Field(description="Blue is to move. Triangles mark the group that the goal names.")
    goal: str = Field(description="A sentence for people.")
    moves: int = Field(description="The most that Blue may make.")
    theme: Theme
    rating: int
    url: str


@router.get("/puzzles/daily", response=DailyPuzzle)
def get_daily_puzzle(request: HttpRequest) -> Json:
    """Today's puzzle, which changes at midnight UTC"""
    if (puzzle := Puzzle.objects.daily()) is None:
        raise Http404
    return {
        "id": puzzle.id,
        "sgf": puzzle.problem.sgf,
        "goal": puzzle.goal,
        "moves": puzzle.problem.goal.moves,
        "theme": puzzle.theme,
        "rating": round(puzzle.value),
        "url": request.build_absolute_uri(puzzle.get_absolute_url()),
    }
