"""This worker's clocks, its committer and its driver of the computer."""

from games.computer.driver import ComputerDriver
from games.live.clocks import Clocks, local_games
from games.play.committer import Committer
from realtime.hub import hub

clocks = Clocks(hub.heartbeat, hub.visitors)
committer = Committer(clocks)
computer = ComputerDriver(committer, local_games)

hub.backlogs.append(committer)
hub.health_checks.append(clocks.health_problem)
