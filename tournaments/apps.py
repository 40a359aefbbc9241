from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from accounts.models.club import Club, membership_changed
        from chat.services import delete_with, line_stored
        from games import signals
        from games.lobby import sections
        from tournaments import changes, lobby
        from tournaments.models import Entry, LogEntry, Pairing, Tournament
        from tournaments.services import annulment, appointments, clubs, entries, results

        for model in (Tournament, Entry, Pairing, LogEntry):
            post_save.connect(changes.on_saved, model)
        delete_with(Tournament, lambda tournament: tournament.room)
        delete_with(Pairing, lambda pairing: pairing.room)
        signals.game_ended.connect(results.on_game_ended)
        signals.player_departed.connect(entries.on_player_departed)
        signals.became_bot.connect(entries.on_became_bot)
        signals.annulment_changed.connect(annulment.on_annulment_changed)
        line_stored.connect(appointments.on_line_stored)
        membership_changed.connect(clubs.on_membership_changed)
        pre_delete.connect(clubs.on_club_deleted, Club)
        sections.register("tournaments", lobby.next_tournaments)
