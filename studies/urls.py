from django.urls import path, re_path

from studies.views import ajax, pages

_FILE = r"\.(?P<kind>sgf|svg|png)$"

app_name = "studies"
urlpatterns = [
    path("studies/", pages.index, name="index"),
    path("studies/new/", pages.empty_board, name="new"),
    re_path(rf"^studies/new{_FILE}", pages.empty_board_file, name="new-file"),
    path("studies/judge/", ajax.judge_step, name="judge"),
    path("studies/leads/", ajax.leads, name="leads"),
    path("studies/suggest/", ajax.suggest, name="suggest"),
    path("games/<slug:game_id>/review/", ajax.review, name="review"),
    path("games/<slug:game_id>/review/try/", ajax.try_again, name="try-again"),
    path("studies/position/", ajax.store_position, name="position"),
    path("studies/export/", ajax.export_sgf, name="export"),
    path("studies/save/", ajax.save, name="save"),
    path("studies/<slug:study_id>/", pages.study, name="study"),
    re_path(rf"^studies/(?P<study_id>\w+){_FILE}", pages.study_file, name="file"),
    path("studies/<slug:study_id>/delete/", pages.delete, name="delete"),
]
