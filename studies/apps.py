from importlib import import_module

from django.apps import AppConfig


class StudiesConfig(AppConfig):
    name = "studies"

    def ready(self) -> None:
        from games.signals import records_changed
        from studies import renaming

        import_module("studies.notifications")
        records_changed.connect(renaming.on_records_changed)
