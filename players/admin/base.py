from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from accounts import nicks
from accounts.authentication import authenticated_user
from accounts.forms import NameField
from accounts.models import DeletedAccount, User
from players.models import Sanction
from players.services import annulment, moderation
from runtime.errors import Refusal

M = TypeVar("M", bound=Model)

MAX_WARNING_LENGTH = 500


class Button(NamedTuple):
    """An action on an object's page in the admin. `run` is called with the moderator."""

    label: Any
    run: Callable[[User], None]
    # For what is hard to undo: the button leads to a page that asks this first.
    question: str | Callable[[], str] = ""
    # The name and the label of a text that `run` reads from the post.
    field: tuple[str, Any] | None = None

    @property
    def has_question(self) -> bool:
        """For a template, which would call `question` to test it."""
        return bool(self.question)


class FixedRowsAdmin(admin.ModelAdmin[M]):
    """Rows that staff can neither add nor delete."""

    show_full_result_count = False

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Django's "Select %s to change" does not decline in languages with cases.
        title = capfirst(self.opts.verbose_name_plural)
        return super().changelist_view(request, extra_context={"title": title})

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        # SQLite, and PostgreSQL in the C locale, ignore the case of ASCII letters only.
        term = nicks.search_key(search_term) or search_term
        return super().get_search_results(request, queryset, term)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False


def person_column(field: str, heading: Any) -> Callable[[Any, Model], str]:
    """Links to a user's page in the admin, or shows what stands for them once they have gone."""

    @admin.display(description=heading, ordering=field)
    def column(model_admin: admin.ModelAdmin[Any], record: Model) -> str:
        if (user := getattr(record, field)) is None:
            return str(getattr(record, f"deleted_{field}") or model_admin.get_empty_value_display())
        page = reverse("admin:accounts_user_change", args=[user.pk])
        return format_html('<a href="{}">{}</a>', page, user)

    return column


class ButtonsAdmin(FixedRowsAdmin[M]):
    """A page of read-only facts, with a button for each thing that can be done."""

    change_form_template = "admin/with_buttons.html"

    def buttons(self, request: HttpRequest, obj: M) -> dict[str, Button]:
        """The buttons that apply to the object as it is now, by the value that each posts."""
        raise NotImplementedError

    def extra_context(self, obj: M) -> dict[str, object]:
        return {}

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not (found := object_id.isalnum() and self.get_object(request, object_id)):
            raise Http404
        buttons = self.buttons(request, found)
        if request.method == "POST":
            self._run(request, buttons.get(request.POST.get("deed", "")))
            return redirect(request.path)
        context = {"title": str(found), "subtitle": None}
        name = request.GET.get("confirm", "")
        if (button := buttons.get(name)) and button.question:
            page = (
                self.admin_site.each_context(request) | context | {"name": name, "button": button}
            )
            return render(request, "admin/confirm_action.html", page)
        extra = {**context, "buttons": buttons, **self.extra_context(found)}
        return super().change_view(request, object_id, extra_context=extra)

    def _run(self, request: HttpRequest, button: Button | None) -> None:
        if button is None:
            messages.warning(request, str(moderation.AlreadyDone()))
            return
        try:
            button.run(cast(User, authenticated_user(request)))
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        except Refusal as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("Done."))


class RecordsAdmin(ButtonsAdmin[M]):
    """Rows about a player, which are found by the nick even after the account is deleted."""

    deleted_player_field: str

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        found, may_repeat = super().get_search_results(request, queryset, search_term)
        deleted = DeletedAccount.objects.reserving(search_term)
        return found | queryset.filter(**{f"{self.deleted_player_field}__in": deleted}), may_repeat


def sanction_buttons(request: HttpRequest, target: User) -> dict[str, Button]:
    def warn(moderator: User) -> None:
        text = NameField(max_length=MAX_WARNING_LENGTH).clean(request.POST.get("warning", ""))
        moderation.warn(moderator, target, text)

    warning = Button(Sanction.Kind.WARN.label, warn, field=("warning", _("Text of the warning")))
    questions = {
        Sanction.Kind.BAN: _(
            "Ban %(nick)s? Their running games and invitations end at once, "
            "and lifting the ban does not bring them back."
        ),
        Sanction.Kind.CLEAR_PROFILE: _(
            "Clear the profile of %(nick)s? Its text and picture cannot be restored."
        ),
    }
    kinds = (
        Sanction.Kind.UNMUTE if target.is_muted else Sanction.Kind.MUTE,
        Sanction.Kind.UNBAN if target.is_banned else Sanction.Kind.BAN,
        Sanction.Kind.CLEAR_PROFILE,
    )
    return {Sanction.Kind.WARN.value: warning} | {
        kind: Button(
            kind.label,
            partial(moderation.sanction, target=target, kind=kind),
            questions.get(kind, "") % {"nick": target.nick},
        )
        for kind in kinds
    }


def annulment_buttons(player: annulment.Player) -> dict[str, Button]:
    annul = _(
        "Annul the games of %(nick)s (%(games)d)? They will not count in ratings, results or "
        "tournaments. All ratings are worked out again, and the opponents are told. "
        "You can undo this."
    )
    restore = _(
        "Restore the games of %(nick)s (%(games)d)? They will count again. "
        "All ratings are worked out again, and the opponents are told."
    )

    def with_count(question: str, seats: QuerySet[Any]) -> str:
        return question % {"nick": player, "games": seats.count()}

    buttons: dict[str, Button] = {}
    for kind, question in ((Sanction.Kind.ANNUL, annul), (Sanction.Kind.RESTORE, restore)):
        is_annulled = kind is Sanction.Kind.ANNUL
        seats = annulment.seats_of(player).filter(is_annulled=not is_annulled)
        if seats.exists():
            run = partial(annulment.set_annulled, player=player, is_annulled=is_annulled)
            buttons[kind] = Button(kind.label, run, partial(with_count, question, seats))
    return buttons
