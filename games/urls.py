from django.urls import path

from games.views import history, invitations, lobby, table

app_name = "games"
urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("invitations/new/", invitations.new, name="invite"),
    path("invitations/<slug:invitation_id>/", invitations.invitation, name="invitation"),
    path("invitations/<slug:invitation_id>/decline/", invitations.decline, name="decline"),
    path("invitations/<slug:invitation_id>/cancel/", invitations.cancel, name="cancel"),
    path("games/", history.history, name="history"),
    path("games/<slug:game_id>/", table.table, name="game"),
]
