from django.urls import path

from players.views import friends, own_data, profiles, reports

app_name = "players"
urlpatterns = [
    path("leaderboard/", profiles.leaderboard, name="leaderboard"),
    path("players/", profiles.search, name="search"),
    path("players/<nick>/", profiles.profile, name="profile"),
    path("players/<nick>/card/", friends.card, name="card"),
    path("players/<nick>/avatar.webp", profiles.avatar, name="avatar"),
    path("players/<nick>/tie/", profiles.set_relationship, name="relationship"),
    path("players/<nick>/report/", reports.player, name="report-player"),
    path("games/<slug:game_id>/report/", reports.game, name="report-game"),
    path("chat/<slug:key>/<int:line_id>/report/", reports.line, name="report-line"),
    path("accounts/profile/", profiles.edit, name="edit"),
    path("accounts/privacy/", friends.choose, name="choices"),
    path("accounts/data/", own_data.delete_account, name="own-data"),
    path("accounts/data.zip", own_data.download, name="download"),
    path("privacy/", own_data.privacy, name="privacy"),
]
