from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services.identity import NickTaken
from players.models import Sanction
from players.services import moderation

M = TypeVar("M", bound=Model)
Deed = Callable[[User], None]


class FixedRowsAdmin(admin.ModelAdmin[M]):
    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Django's "Select %s to change" does not decline in Polish.
        title = capfirst(self.opts.verbose_name_plural)
        return super().changelist_view(request, extra_context={"title": title})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False


class ButtonsAdmin(FixedRowsAdmin[M]):
    """A page of read-only facts, with a button for each thing that can be done."""

    change_form_template = "admin/with_buttons.html"

    def deeds(self, request: HttpRequest, obj: M) -> dict[str, tuple[Any, Deed]]:
        """Each button's value, with its label and what it does as a moderator."""
        raise NotImplementedError

    def context(self, obj: M) -> dict[str, object]:
        raise NotImplementedError

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        found = get_object_or_404(self.model, pk=object_id if object_id.isdecimal() else None)
        deeds = self.deeds(request, found)
        if request.method != "POST":
            buttons = [(name, label) for name, (label, _deed) in deeds.items()]
            context = {
                "title": str(found),
                "subtitle": None,
                "buttons": buttons,
                **self.context(found),
            }
            return super().change_view(request, object_id, extra_context=context)
        if chosen := deeds.get(request.POST.get("deed", "")):
            self.carry_out(request, chosen[1])
        return redirect(request.path)

    def carry_out(self, request: HttpRequest, deed: Deed) -> None:
        try:
            deed(cast(User, request.user))
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        except (moderation.TargetIsStaff, NickTaken) as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("Done."))


def sanctions_for(target: User) -> dict[str, tuple[Any, Deed]]:
    kinds = (
        Sanction.Kind.UNMUTE if target.is_muted else Sanction.Kind.MUTE,
        Sanction.Kind.UNBAN if target.is_banned else Sanction.Kind.BAN,
        Sanction.Kind.CLEAR_PROFILE,
    )
    return {
        kind: (kind.label, partial(moderation.sanction, target=target, kind=kind)) for kind in kinds
    }
