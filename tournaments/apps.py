from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from chat.services import line_stored
        from games import signals
        from games.lobby import sections
        from tournaments import lobby
        from tournaments.services import annulment, appointments, entries, results

        signals.game_ended.connect(results.on_game_ended)
        signals.player_departed.connect(entries.on_player_departed)
        signals.became_bot.connect(entries.on_became_bot)
        signals.annulment_changed.connect(annulment.on_annulment_changed)
        line_stored.connect(appointments.on_line_stored)
        sections.register("tournaments", lobby.next_tournaments)
