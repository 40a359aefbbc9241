"""What staff see at /admin/. They change things only through the moderation services."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django_tasks_db.models import DBTaskResult

from accounts import nicks
from accounts.models import Club, SiteSettings, User
from accounts.models.club import Role
from chat.models import Line
from games.play.presence import room_of
from players.admin.base import (
    Button,
    ButtonsAdmin,
    FixedRowsAdmin,
    RecordsAdmin,
    annulment_buttons,
    person_column,
    sanction_buttons,
)
from players.models import Report, Sanction
from players.services import moderation

CONTEXT_LINES = 15

admin.site.unregister([Group, DBTaskResult])
admin.site.site_header = admin.site.site_title = lazy(lambda: str(SiteSettings.current()), str)()


@admin.register(SiteSettings)
class SiteSettingsAdmin(FixedRowsAdmin[SiteSettings]):
    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> SiteSettings:
        return SiteSettings.current()

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Shows the form of the only row, in place of a list."""
        return self.change_view(request, str(SiteSettings().pk))


@admin.register(User)
class UserAdmin(ButtonsAdmin[User]):
    list_filter = ("is_guest", "is_bot", "is_muted", "is_banned", "is_staff")
    list_display = ("nick", *list_filter, "joined_at", "seen_on")
    fields = readonly_fields = (*list_display, "classroom")
    search_fields = ("search_key",)
    ordering = ("-pk",)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        # A subquery reads only the index of nicks, and not every user's row.
        found = super().get_search_results(request, User.objects.all(), search_term)[0]
        return queryset.filter(pk__in=found.values("pk")) if search_term else queryset, False

    def buttons(self, request: HttpRequest, obj: User) -> dict[str, Button]:
        def rename(moderator: User) -> None:
            checked = nicks.guest_nick if obj.is_guest else nicks.member_nick
            moderation.rename(moderator, obj, checked(request.POST.get("new_nick", "")[:100]))

        buttons = {
            "rename": Button(Sanction.Kind.RENAME.label, rename, field=("new_nick", _("New nick")))
        }
        return buttons | sanction_buttons(request, obj) | annulment_buttons(obj)

    def extra_context(self, obj: User) -> dict[str, object]:
        public = Line.objects.visible_to_staff().filter(author=obj)
        lines = public.order_by("-sent_at", "-id")[:20][::-1]
        return {"player": obj, "sanctions": obj.sanctions.all(), "lines": lines}


@admin.register(Club)
class ClubAdmin(ButtonsAdmin[Club]):
    list_display = ("name", "kind", "created_at", "closed_at")
    fields = readonly_fields = (*list_display, "description", "leader_nicks")
    list_filter = ("kind",)
    search_fields = ("search_key",)
    ordering = ("kind", "-created_at")

    @admin.display(description=_("Leaders"))
    def leader_nicks(self, obj: Club) -> str:
        leaders = obj.memberships.filter(role=Role.LEADER)
        return ", ".join(leaders.values_list("user__nick", flat=True))

    def buttons(self, request: HttpRequest, obj: Club) -> dict[str, Button]:
        def appoint(moderator: User) -> None:
            moderation.appoint(moderator, obj, request.POST.get("nick", "")[:100])

        toggle = partial(moderation.set_taken_down, club=obj, is_taken_down=not obj.is_taken_down)
        if obj.is_taken_down:
            return {"restore": Button(Sanction.Kind.RESTORE_CLUB.label, toggle)}
        buttons = {"take-down": Button(Sanction.Kind.TAKE_DOWN_CLUB.label, toggle)}
        if obj.closed_at:
            label = Sanction.Kind.APPOINT.label
            buttons["appoint"] = Button(label, appoint, field=("nick", _("Their nick")))
        return buttons


@admin.register(Sanction)
class SanctionAdmin(RecordsAdmin[Sanction]):
    fields = readonly_fields = list_display = ("made_at", "made_by", "kind", "player", "details")
    list_filter = ("kind",)
    list_select_related = ("moderator", "target", "deleted_moderator", "deleted_target")
    search_fields = ("target__nick", "target__search_key")
    deleted_player_field = "deleted_target"
    made_by = person_column("moderator", _("Moderator"))
    player = person_column("target", _("Player"))

    def buttons(self, request: HttpRequest, obj: Sanction) -> dict[str, Button]:
        # A deleted account has no page of its own, and may have no report.
        return annulment_buttons(obj.deleted_target) if obj.deleted_target else {}

    def has_change_permission(self, request: HttpRequest, obj: Sanction | None = None) -> bool:
        return False


@admin.register(Report)
class ReportAdmin(RecordsAdmin[Report]):
    list_display = ("reason", "player", "made_by", "made_at", "is_closed")
    fields = readonly_fields = (*list_display, "note")
    list_filter = ("is_closed", "reason")
    list_select_related = ("accused", "reporter", "deleted_accused", "deleted_reporter")
    search_fields = ("accused__nick", "accused__search_key")
    deleted_player_field = "deleted_accused"
    player = person_column("accused", _("Player"))
    made_by = person_column("reporter", _("Reported by"))

    def buttons(self, request: HttpRequest, obj: Report) -> dict[str, Button]:
        buttons = sanction_buttons(request, obj.accused) if obj.accused else {}
        if accused := obj.accused or obj.deleted_accused:
            buttons |= annulment_buttons(accused)
        if obj.line and not obj.line.is_removed:
            kind = Sanction.Kind.REMOVE_LINE
            question = _("Remove the message “%(text)s”? It cannot be restored.")
            remove = partial(moderation.remove_line, line=obj.line)
            buttons[kind] = Button(kind.label, remove, question % {"text": obj.line.text})

        def toggle(moderator: User) -> None:
            moderation.set_closed(obj, is_closed=not obj.is_closed)

        if obj.is_closed:
            return buttons | {"reopen": Button(_("Reopen the report"), toggle)}
        return buttons | {"close": Button(_("Close the report"), toggle)}

    def extra_context(self, obj: Report) -> dict[str, object]:
        accused = obj.accused or obj.deleted_accused
        before, after = _chat_around(obj)
        return {
            "player": obj.accused,
            "accused": accused,
            "sanctions": accused.sanctions.all() if accused else (),
            "game": obj.game,
            "lines": before,
            "report": obj,
            "later_lines": after,
        }


def _chat_around(report: Report) -> tuple[list[Line], list[Line]]:
    """The lines before the quoted one and after it, or with no quote, the latest that matter."""
    lines = Line.objects.visible_to_staff().select_related("author").order_by("sent_at", "id")
    place = room_of(report.game_id) if report.game_id else "lobby"
    room = lines.filter(chat=report.line.chat_id if report.line else place)
    if not report.quote_sent_at:
        about = room if report.game else lines.filter(author=report.accused)
        return list(about.reverse()[: 2 * CONTEXT_LINES])[::-1], []
    others = room.exclude(pk=report.line.pk) if report.line else room
    before = others.filter(sent_at__lte=report.quote_sent_at).reverse()[:CONTEXT_LINES]
    return list(before)[::-1], list(others.filter(sent_at__gt=report.quote_sent_at)[:CONTEXT_LINES])
