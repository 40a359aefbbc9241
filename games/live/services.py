"""This worker's clocks, its committer and its driver of the computer."""

from games.computer.driver import ComputerDriver
from games.live.clocks import Clocks, local_games
from games.play.committer import Committer
from realtime.hub import hub

clocks = Clocks()
committer = Committer(clocks)
computer = ComputerDriver(committer, local_games)

hub.heartbeat.queue_ms = lambda: committer.queue_ms
hub.health_checks.append(clocks.health_problem)
