"""Each installed app's `live` module defines its rooms and consumers, and may list its `jobs`."""

import sys
from collections.abc import Iterator

from django.apps import AppConfig, apps
from django.utils.module_loading import autodiscover_modules

from runtime.scheduler import Job


class RealtimeConfig(AppConfig):
    name = "realtime"

    def ready(self) -> None:
        autodiscover_modules("live")


def live_jobs() -> Iterator[Job]:
    from realtime.rooms import kinds

    for app in apps.get_app_configs():
        yield from getattr(sys.modules.get(f"{app.name}.live"), "jobs", ())
    yield from (kind.job() for kind in kinds.values())
