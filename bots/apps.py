from django.apps import AppConfig


class BotsConfig(AppConfig):
    name = "bots"

    def ready(self) -> None:
        from bots import lobby
        from games.lobby import sections

        sections.register("bots", lobby.online_bots)
