from importlib import import_module

from django.apps import AppConfig


class HomeworkConfig(AppConfig):
    name = "clubs.homework"

    def ready(self) -> None:
        from accounts.models.club import membership_changed
        from clubs.homework import recording
        from games.signals import game_ended, games_started
        from puzzles.progress import puzzle_attempted
        from studies.exercises import exercise_attempted

        import_module("clubs.homework.notifications")
        puzzle_attempted.connect(recording.on_puzzle_attempted)
        exercise_attempted.connect(recording.on_exercise_attempted)
        games_started.connect(recording.on_games_started)
        game_ended.connect(recording.on_game_ended)
        membership_changed.connect(recording.on_membership_changed)
