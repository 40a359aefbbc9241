"""The pages of private messages."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user_id
from accounts.models import User
from accounts.pupils import player_named
from accounts.repeats import command_id
from accounts.requests import require_form_methods, user_required
from chat import conversations, reading, services
from chat.access import Action, audience_of, refusal_of
from chat.messages import PostLine
from chat.models import MAX_MESSAGE_LENGTH, conversation_key
from realtime.messages import MAX_MESSAGE_BYTES
from runtime import ids, timestamps
from runtime.errors import Refusal, as_page
from runtime.posts import MAX_BODY_BYTES, accepts


class MessageForm(forms.Form):
    """The chat judges the text, so that one that is far too long comes back to its author too."""

    text = forms.CharField(max_length=MAX_BODY_BYTES)


def context(request: HttpRequest) -> dict[str, object]:
    def count() -> int:
        user_id = authenticated_user_id(request)
        return conversations.unread_by_user([user_id])[user_id] if user_id else 0

    return {"unread_messages": count}


@require_safe
@never_cache
@user_required
def conversation_list(request: HttpRequest, user: User) -> HttpResponse:
    page = conversations.list_page(user, _before(request))
    return render(request, "chat/conversations.html", {"page": page})


@require_form_methods
@never_cache
@user_required
@accepts(MessageForm)
def conversation(request: HttpRequest, user: User, nick: str) -> HttpResponse:
    other = get_object_or_404(player_named(nick, user))
    if other == user:
        return redirect("chat:conversations")
    key, typed = conversation_key(user.pk, other.pk), request.POST.get("text", "")
    if request.method != "POST":
        return render(request, "chat/conversation.html", _read(request, user, other))
    # A line's command id makes a repeat of the form harmless.
    command = str(command_id(request, user.pk) or ids.new_id())
    try:
        if line := services.new_line(
            user.pk, key, PostLine(id=command, text=typed[:MAX_MESSAGE_BYTES])
        ):
            services.count_against_rate(line)
            services.store(line)
    except Refusal as refusal:
        page = _read(request, user, other) | {"typed": typed}
        return as_page(request, refusal, "chat/conversation.html", page)
    return redirect("chat:conversation", other.nick)


def _read(request: HttpRequest, user: User, other: User) -> dict[str, object]:
    """Returns the page's context, and marks its messages as read."""
    key, before = conversation_key(user.pk, other.pk), _before(request)
    if (page := reading.pages_for(key, [user.pk], before).get(user.pk)) is None:
        raise Http404
    last_id = page.lines[-1]["id"] if page.lines else 0
    if request.method == "GET" and last_id > (page.read_up_to or 0):
        services.mark_read(user.pk, key, last_id)
    return {
        "other": other,
        "key": key,
        "lines": [(line, timestamps.to_datetime(line["at"])) for line in page.lines],
        "earlier": page.earlier,
        "is_latest": before is None,
        "obstacle": refusal_of(Action.WRITE, audience_of(key), user.pk),
        "max_length": MAX_MESSAGE_LENGTH,
    }


def _before(request: HttpRequest) -> int | None:
    before = request.GET.get("before", "")
    return int(before[:18]) if before.isdecimal() else None
