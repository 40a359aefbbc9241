from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils.encoding import escape_uri_path
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from pydantic import Field

from accounts.authentication import authenticated_user, authenticated_user_id
from accounts.links import LinkExpired
from accounts.models import User
from accounts.requests import json_post, require_form_methods, user_required
from accounts.services.mail import is_configured
from notifications import mail, push, services, subscriptions
from notifications.models import KINDS, MAX_ENDPOINT_LENGTH, Notification, Subscriber
from runtime.json_input import StrictModel
from runtime.posts import accepts

MAX_SHOWN = 200
_KINDS_FIELD = forms.MultipleChoiceField(choices=lambda: [(name, name) for name in KINDS])


class Page(StrictModel):
    url: str = Field(max_length=200, pattern=r"^/[ -~]*$")


class Keys(StrictModel):
    p256dh: str = Field(max_length=200)
    auth: str = Field(max_length=200)


class BrowserSubscription(StrictModel):
    endpoint: str = Field(max_length=MAX_ENDPOINT_LENGTH)
    expiration_time: float | None = Field(None, alias="expirationTime", ge=0, le=2**53)
    keys: Keys


def context(request: HttpRequest) -> dict[str, object]:
    """Gives every page the counts of unread notifications about itself, `here`, and `elsewhere`."""

    def count() -> dict[str, int]:
        unread = Notification.objects.filter(user=authenticated_user_id(request)).unread()
        here = sum(each.url == escape_uri_path(request.path) for each in unread)
        return {"here": here, "elsewhere": len(unread) - here}

    return {"unread": SimpleLazyObject(count)}


@require_form_methods
@never_cache
@user_required
@accepts(newest=forms.IntegerField(min_value=0, max_value=2**62))
def inbox(request: HttpRequest, user: User) -> HttpResponse:
    """A post marks as read all that its page showed."""
    if request.method == "POST":
        newest = request.POST.get("newest", "")
        services.mark_read(user, up_to=int(newest[:18]) if newest.isdecimal() else None)
        return redirect("notifications:inbox")
    own = user.notifications.select_related("actor")
    shown = own.order_by("is_read", "-created_at").first_current(MAX_SHOWN)
    newest_unread = max((each.pk for each in shown if not each.is_read), default=None)
    context = {"notifications": shown, "newest_unread": newest_unread}
    return render(request, "notifications/inbox.html", context)


@json_post(Page)
def mark_page_read(request: HttpRequest, user: User, page: Page) -> HttpResponse:
    services.mark_read(user, page.url)
    return JsonResponse({})


@require_form_methods
@user_required
@accepts(push=_KINDS_FIELD, mail=_KINDS_FIELD)
def choose(request: HttpRequest, user: User) -> HttpResponse:
    if request.method == "POST":
        _save_choices(request, user)
        messages.info(request, _("Saved."))
        return redirect("notifications:settings")
    subscriber, own = Subscriber.of(user.pk), subscriptions.of_this_log_in(request, user).first()
    others = subscriptions.logged_in(subscriptions.of_other_log_ins(request, user))
    context = {
        "rows": [
            (kind, subscriber.wants_push(kind), subscriber.wants_mail(kind))
            for kind in KINDS.values()
            if kind.is_for(user)
        ],
        "has_mail": is_configured(),
        "can_be_mailed": mail.can_reach(user),
        "push_key": push.site_key().public_key,
        "own_endpoint": own.endpoint if own and not own.has_lapsed else "",
        "other_browsers": len(others),
    }
    return render(request, "notifications/settings.html", context)


def _save_choices(request: HttpRequest, user: User) -> None:
    def ticked(channel: str) -> dict[str, bool]:
        shown = (name for name, kind in KINDS.items() if kind.is_for(user))
        return {name: name in request.POST.getlist(channel) for name in shown}

    choices: dict[str, object] = {"push": ticked("push")}
    # Otherwise the page shows no boxes for mail.
    if mail.can_reach(user):
        by_mail = ticked("mail")
        choices |= {"mail": by_mail, "is_unsubscribed": not any(by_mail.values())}
    Subscriber.objects.update_or_create(user=user, defaults=choices)


@json_post(BrowserSubscription)
def start_push(request: HttpRequest, user: User, browser: BrowserSubscription) -> HttpResponse:
    subscriptions.subscribe(request, user, browser.endpoint, browser.keys.p256dh, browser.keys.auth)
    return JsonResponse({})


@require_safe
@never_cache
def push_state(request: HttpRequest) -> HttpResponse:
    """What the service worker needs to replace this log-in's subscription, if it has one."""
    user = authenticated_user(request)
    if not (user and (own := subscriptions.of_this_log_in(request, user).first())):
        return JsonResponse({})
    return JsonResponse(
        {
            "endpoint": own.endpoint,
            "has_lapsed": own.has_lapsed,
            "key": push.site_key().public_key,
            "csrf_token": get_token(request),
        }
    )


@require_POST
@user_required
@accepts("others")
def stop_push(request: HttpRequest, user: User) -> HttpResponse:
    """Stops it in this browser, or with `others` in all the rest."""
    select = (
        subscriptions.of_other_log_ins if "others" in request.POST else subscriptions.of_this_log_in
    )
    select(request, user).delete()
    return redirect("notifications:settings")


@csrf_exempt
@require_form_methods
@accepts("List-Unsubscribe")
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Only a post acts, since mail scanners open links. A mail program posts with no cookie."""
    if (member := mail.member_of(token)) is None:
        raise LinkExpired
    if request.method == "POST":
        Subscriber.objects.update_or_create(user=member, defaults={"is_unsubscribed": True})
    context = {"is_unsubscribed": Subscriber.of(member.pk).is_unsubscribed, "member": member}
    return render(request, "notifications/unsubscribe.html", context)
