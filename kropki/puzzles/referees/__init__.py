"""One referee for each kind of goal. A referee answers Blue's turns, and can find a right one."""

from kropki.puzzles.goals import Goal, GoalKind
from kropki.puzzles.referees.base import Referee
from kropki.puzzles.referees.closing import ClosingReferee
from kropki.puzzles.referees.fighting import RaceReferee, RescueReferee
from kropki.puzzles.referees.stopping import StopReferee

_REFEREES: dict[GoalKind, type[Referee]] = {
    GoalKind.CAPTURE: RaceReferee,
    GoalKind.CONNECT: RaceReferee,
    GoalKind.SAVE: RescueReferee,
    GoalKind.LEAD: ClosingReferee,
    GoalKind.STOP: StopReferee,
}


def referee_for(goal: Goal) -> Referee:
    return _REFEREES[goal.kind](goal)
