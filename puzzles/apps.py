from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class PuzzlesConfig(AppConfig):
    name = "puzzles"

    def ready(self) -> None:
        from puzzles.solvers import adopt_visitors_progress

        user_logged_in.connect(adopt_visitors_progress)
