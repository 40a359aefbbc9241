from django.urls import include, path, re_path

from studies.views import ajax, chapters, clubs, files, games, lists, managing, pages

_FILE = r"\.(?P<kind>sgf|svg|png|gif)$"

_OF_A_STUDY = [
    path("", pages.study, name="study"),
    path("card.png", files.card, name="card"),
    path("embed/", files.embed, name="embed"),
    path("edits/", ajax.edit, name="edits"),
    path("settings/", managing.settings, name="settings"),
    path("members/", managing.member_list, name="members"),
    path("members/remove/", managing.remove_member, name="remove-member"),
    path("leave/", managing.leave, name="leave"),
    path("copy/", managing.copy, name="copy"),
    path("take-out/", managing.take_out, name="take-out"),
    path("bar/", managing.bar, name="bar"),
    path("delete/", managing.delete, name="delete"),
    path("chapters/new/", chapters.new, name="new-chapter"),
    path("chapters/import/", chapters.import_records, name="import"),
    path("chapters/<slug:chapter_id>/", chapters.edit, name="chapter"),
    path("chapters/<slug:chapter_id>/attempt/", ajax.attempt_exercise, name="attempt"),
    path("chapters/<slug:chapter_id>/delete/", chapters.delete, name="delete-chapter"),
]

app_name = "studies"
urlpatterns = [
    path("studies/", lists.index, name="index"),
    path("studies/library/", lists.search, name="library"),
    path("studies/new/", pages.empty_board, name="new"),
    path("studies/new/card.png", files.empty_board_card, name="new-card"),
    re_path(rf"^studies/new{_FILE}", files.empty_board, name="new-file"),
    path("studies/judge/", ajax.judge_step, name="judge"),
    path("studies/correct/", ajax.correct, name="correct"),
    path("studies/leads/", ajax.leads, name="leads"),
    path("studies/suggest/", ajax.suggest, name="suggest"),
    path("games/<slug:game_id>/review/", ajax.review, name="review"),
    path("games/<slug:game_id>/review/try/", ajax.try_again, name="try-again"),
    path("games/<slug:game_id>/together/", games.go_over, name="go-over"),
    path("games/<slug:game_id>/commentate/", games.commentate, name="commentate"),
    path("clubs/<slug:club_id>/studies/new/", clubs.add, name="add-to-club"),
    path("studies/position/", ajax.store_position, name="position"),
    path("studies/export/", ajax.export_sgf, name="export"),
    path("studies/save/", ajax.save, name="save"),
    path("studies/<slug:study_id>/", include(_OF_A_STUDY)),
    re_path(rf"^studies/(?P<study_id>\w+){_FILE}", files.study, name="file"),
]
