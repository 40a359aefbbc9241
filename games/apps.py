from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from accounts.services import logged_out
        from games import signals
        from games.live.hub import hub

        logged_out.connect(hub.on_logged_out)
        signals.lobby_changed.connect(hub.on_lobby_changed)
