from django.urls import include, path

from tournaments.views import (
    appointments,
    creating,
    files,
    hall,
    hand_pairing,
    managing,
    pages,
    paper_entrants,
    printing,
    teams,
)

app_name = "tournaments"
_of_one = [
    path("", pages.tournament, name="tournament"),
    path("join/", pages.join, name="join"),
    path("withdraw/", pages.withdraw, name="withdraw"),
    path("pause/", pages.pause, name="pause"),
    path("play-for/", pages.play_for, name="play-for"),
    path("disown/", pages.disown, name="disown"),
    path("lineup/", teams.lineup, name="lineup"),
    path("challenge/", teams.challenge, name="challenge"),
    path("start/", managing.start, name="start"),
    path("manage/", managing.manage, name="manage"),
    path("next-season/", managing.next_season, name="next-season"),
    path("weekly/", managing.set_weekly, name="weekly"),
    path("take-down/", managing.take_down, name="take-down"),
    path("entrants/", paper_entrants.entrants, name="entrants"),
    path("entrants/<int:entry_id>/", paper_entrants.entrant, name="entrant"),
    path("results/", hall.results, name="results"),
    path("timer/", hall.timer, name="timer"),
    path("projector/", hall.projector, name="projector"),
    path("print/pairings/", printing.pairings, name="print-pairings"),
    path("print/standings/", printing.standings, name="print-standings"),
    path("print/sheets/", printing.sheets, name="print-sheets"),
    path("pairings/", hand_pairing.pair, name="pair"),
    path("pairings/<int:pairing_id>/", appointments.pairing, name="pairing"),
    path("card.png", files.card, name="card"),
    path("games.sgf", files.games, name="games"),
    path("standings.csv", files.standings, name="standings"),
    path("teams.csv", files.teams, name="teams"),
]
urlpatterns = [
    path("tournaments/", pages.calendar, name="calendar"),
    path("tournaments.ics", files.calendar, name="feed"),
    path("tournaments/new/", creating.new, name="new"),
    path("tournaments/<slug:tournament_id>/", include(_of_one)),
]
