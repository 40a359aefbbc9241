from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete


class StudiesConfig(AppConfig):
    name = "studies"

    def ready(self) -> None:
        from accounts.models.club import Club, membership_changed
        from games.signals import records_changed
        from studies import club_studies, renaming

        import_module("studies.notifications")
        records_changed.connect(renaming.on_records_changed)
        membership_changed.connect(club_studies.on_membership_changed)
        post_save.connect(club_studies.on_club_saved, Club)
        pre_delete.connect(club_studies.on_club_deleted, Club)
