from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from accounts.services.identity import guest_left, sockets_closed
        from accounts.services.tokens import tokens_revoked
        from games import notifications, signals
        from games.correspondence import tracking, vacations
        from games.history import dumps
        from games.lobby import departures
        from realtime.hub import hub

        signals.game_ended.connect(notifications.on_game_ended)
        signals.game_started.connect(tracking.on_game_started)
        signals.game_started.connect(vacations.on_game_started)
        signals.correspondence_changed.connect(tracking.on_changed)
        signals.records_changed.connect(dumps.on_records_changed)
        signals.events_committed.connect(hub.on_events_committed)
        signals.lobby_changed.connect(hub.on_lobby_changed)
        guest_left.connect(departures.on_guest_left)
        sockets_closed.connect(hub.on_logged_out)
        tokens_revoked.connect(hub.on_tokens_revoked)
