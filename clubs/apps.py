from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "clubs"

    def ready(self) -> None:
        from accounts.models import Club
        from accounts.models.club import membership_changed
        from chat.services import delete_with
        from clubs.classroom import calls
        from clubs.services import closing, members
        from games.lobby import places
        from games.signals import player_departed

        delete_with(Club, lambda club: club.room)
        membership_changed.connect(members.on_membership_changed)
        player_departed.connect(closing.on_player_departed)
        places.register_for_pupils(calls.places_of)
