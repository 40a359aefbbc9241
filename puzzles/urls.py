from django.urls import path

from puzzles import views

app_name = "puzzles"
urlpatterns = [
    path("puzzles/", views.next_puzzle, name="next"),
    path("puzzles/daily/", views.daily, name="daily"),
    path("puzzles/<slug:puzzle_id>/", views.puzzle, name="puzzle"),
    path("puzzles/<slug:puzzle_id>/answer/", views.answer, name="answer"),
]
