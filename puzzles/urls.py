from django.urls import path, re_path

from puzzles import views

app_name = "puzzles"
urlpatterns = [
    path("puzzles/", views.next_puzzle, name="next"),
    path("puzzles/daily/", views.daily, name="daily"),
    path("puzzles/<slug:puzzle_id>/", views.puzzle, name="puzzle"),
    re_path(r"^puzzles/(?P<puzzle_id>\w+)\.(?P<kind>sgf|svg|png)$", views.file, name="file"),
    path("puzzles/<slug:puzzle_id>/card.png", views.card, name="card"),
    path("puzzles/<slug:puzzle_id>/answer/", views.answer, name="answer"),
]
