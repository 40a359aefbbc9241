from django.urls import include, path

from clubs.views import classroom, managing, pages

app_name = "clubs"
_of_one = [
    path("", pages.club, name="club"),
    path("members/", pages.ranking, name="members"),
    path("join/", pages.join, name="join"),
    path("leave/", pages.leave, name="leave"),
    path("teach/", pages.accept_invitation, name="teach"),
    path("announce/", managing.announce, name="announce"),
    path("manage/", managing.manage, name="manage"),
    path("delete/", managing.delete, name="delete"),
    path("boards/", classroom.all_boards, name="boards"),
    path("pair/", classroom.pair, name="pair"),
    path("abort/", classroom.abort_games, name="abort"),
    path("call/", classroom.call, name="call"),
]
urlpatterns = [
    path("clubs/", pages.club_list, name="list"),
    path("clubs/new/", pages.new, name="new"),
    path("clubs/<slug:club_id>/", include(_of_one)),
]
