from django.urls import include, path

from tournaments.views import appointments, files, managing, pages

app_name = "tournaments"
_of_one = [
    path("", pages.tournament, name="tournament"),
    path("join/", pages.join, name="join"),
    path("withdraw/", pages.withdraw, name="withdraw"),
    path("pause/", pages.pause, name="pause"),
    path("start/", managing.start, name="start"),
    path("manage/", managing.manage, name="manage"),
    path("next-season/", managing.next_season, name="next-season"),
    path("weekly/", managing.set_weekly, name="weekly"),
    path("take-down/", managing.take_down, name="take-down"),
    path("pairings/<int:pairing_id>/", appointments.pairing, name="pairing"),
    path("card.png", files.card, name="card"),
    path("games.sgf", files.games, name="games"),
    path("standings.csv", files.standings, name="standings"),
]
urlpatterns = [
    path("tournaments/", pages.calendar, name="calendar"),
    path("tournaments.ics", files.calendar, name="feed"),
    path("tournaments/new/", pages.new, name="new"),
    path("tournaments/<slug:tournament_id>/", include(_of_one)),
]
