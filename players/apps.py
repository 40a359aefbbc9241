from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PlayersConfig(AppConfig):
    name = "players"
    verbose_name = _("Moderation")

    def ready(self) -> None:
        from players import alerts, notifications  # noqa: F401
