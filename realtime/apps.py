"""Each installed app's `live` module defines its rooms and consumers, and may list its `jobs`."""

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class RealtimeConfig(AppConfig):
    name = "realtime"

    def ready(self) -> None:
        autodiscover_modules("live")
