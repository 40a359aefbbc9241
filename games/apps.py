from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from accounts.services.identity import guest_left, sockets_closed
        from games import signals
        from games.live.hub import hub
        from games.services import departures

        guest_left.connect(departures.on_guest_left)
        sockets_closed.connect(hub.on_logged_out)
        signals.lobby_changed.connect(hub.on_lobby_changed)
