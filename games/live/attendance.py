"""The leader's work on everyone who is connected: it pairs those who wait, and marks absences."""

from games.live.lobby_room import lobby
from games.lobby import no_shows, pairing
from games.play import presence
from realtime.hub import hub
from runtime import database, timestamps


async def track_visitors() -> None:
    everyone = await hub.visitors.everyone(hub.heartbeat.cluster.peers)
    if everyone is None or hub.heartbeat.is_failing:
        return
    waits = (
        (each.user_id, each.role)
        for each in everyone
        if each.role and each.user_id and each.room == lobby.key
    )
    if pages := {(user_id, setting) for user_id, role in waits for setting in role.split(",")}:
        await database.write(pairing.pair, pages, timestamps.now_ms())
    changes = await database.read(presence.find_absence_changes, everyone)
    if changes.left or changes.returned:
        await database.write(presence.store_absences, changes, timestamps.now_ms())
    for no_show in await database.read(no_shows.find, timestamps.now_ms()):
        await database.write(no_shows.call_off, no_show, timestamps.now_ms())
