from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from players.admin.base import RecordsAdmin
from players.models import Sanction


@admin.register(Sanction)
class SanctionAdmin(RecordsAdmin[Sanction]):
    fields = list_display = ("made_at", "made_by", "kind", "player", "details")
    list_filter = ("kind",)
    list_select_related = ("moderator", "target", "deleted_moderator", "deleted_target")
    search_fields = ("target__nick", "target__search_key")
    deleted_player_field = "deleted_target"

    @admin.display(description=_("Moderator"), ordering="moderator")
    def made_by(self, entry: Sanction) -> str:
        return self.link_to(entry.moderator, entry.deleted_moderator)

    @admin.display(description=_("Player"), ordering="target")
    def player(self, entry: Sanction) -> str:
        return self.link_to(entry.target, entry.deleted_target)

    def has_change_permission(self, request: HttpRequest, obj: Sanction | None = None) -> bool:
        return False
