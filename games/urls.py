from django.urls import path, re_path

from games.views import (
    correspondence,
    dumps,
    history,
    imports,
    invitations,
    lobby,
    pairing,
    sharing,
    table,
    terms,
)

_INVITATION = "invitations/<slug:invitation_id>/"

app_name = "games"
urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("card.png", sharing.site_card, name="site-card"),
    path("watch/", lobby.watch, name="watch"),
    path("invitations/new/", terms.invite, name="invite"),
    path("players/<nick>/invite/", terms.invite_on_last_terms, name="invite-on-last-terms"),
    path(_INVITATION, invitations.invitation, name="invitation"),
    path(f"{_INVITATION}card.png", sharing.invitation_card, name="invitation-card"),
    path(f"{_INVITATION}decline/", invitations.close, {"how": "decline"}, name="decline"),
    path(f"{_INVITATION}cancel/", invitations.close, {"how": "cancel"}, name="cancel"),
    path("computer/", terms.play_computer, name="computer"),
    path("pairing/", pairing.waiting, name="pairing"),
    path("pairing/join/", pairing.change_queues, {"joins": True}, name="join-queue"),
    path("pairing/leave/", pairing.change_queues, {"joins": False}, name="leave-queue"),
    path("pairing/cancel/", pairing.stop_waiting, name="stop-waiting"),
    path(
        "pairing/correspondence/", pairing.invite_by_correspondence, name="invite-by-correspondence"
    ),
    path("games/", history.history, name="history"),
    path("games.sgf", history.export, name="export"),
    path("games/names/", history.names, name="names"),
    path("games/import/", imports.import_games, name="import"),
    path("games/mine/", correspondence.my_games, name="mine"),
    path("games/next/", correspondence.next_game, name="next"),
    path("dumps/", dumps.index, name="dumps"),
    path("dumps/<name>", dumps.download, name="dump"),
    path("vacation/", correspondence.vacation, name="vacation"),
    path("games/<slug:game_id>/", table.game, name="game"),
    re_path(r"^games/(?P<game_id>\w+)\.(?P<kind>sgf|svg|png|gif)$", table.game_file, name="file"),
    path("games/<slug:game_id>/card.png", sharing.game_card, name="card"),
    path("games/<slug:game_id>/embed/", sharing.game_embed, name="embed"),
    path("games/<slug:game_id>/rematch/", invitations.rematch, name="rematch"),
    path("games/<slug:game_id>/feature/", lobby.feature, name="feature"),
    path("games/<slug:game_id>/notes/", correspondence.notes, name="notes"),
    path("games/<slug:game_id>/lines/", correspondence.lines, name="lines"),
    path("games/<slug:game_id>/original/", imports.original, name="original"),
    path("games/<slug:game_id>/reread/", imports.reread, name="reread"),
    path("games/<slug:game_id>/delete/", imports.delete, name="delete"),
]
