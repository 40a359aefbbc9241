from games.live.lobby_room import lobby
from games.live.services import committer
from realtime.hub import hub

vars(hub).update(lobby=lobby, committer=committer)
