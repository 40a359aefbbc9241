from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from accounts.services.identity import guest_left
        from games import notifications, signals
        from games.correspondence import tracking, vacations
        from games.history import dumps, totals
        from games.lobby import departures
        from games.play import downtime
        from realtime import workers

        signals.game_ended.connect(totals.on_game_ended)
        signals.game_ended.connect(notifications.on_game_ended)
        signals.games_started.connect(tracking.on_games_started)
        signals.games_started.connect(vacations.on_games_started)
        signals.correspondence_changed.connect(tracking.on_changed)
        signals.records_changed.connect(dumps.on_records_changed)
        guest_left.connect(departures.on_guest_left)
        workers.before_beat.connect(downtime.check_games_are_writable)
        workers.gaps_found.connect(downtime.record_outages)
