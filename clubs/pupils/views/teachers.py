"""The class list, and what a teacher does to a pupil's account."""

import secrets
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import rate_limits, repeats
from accounts.models import Club, User
from accounts.name_lists.forms import NameListForm
from accounts.requests import View, post_data, require_form_methods, site_url_of
from clubs.access import teacher_view
from clubs.pupils import cards, limits, releases, roster
from clubs.pupils.cards import CardOrder
from clubs.pupils.forms import MoveForm, RealNameForm
from clubs.pupils.names import real_names
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from runtime.qr_codes import qr_code


def _pupil_view(view: Callable[..., HttpResponseBase]) -> View:
    """Like `teacher_view`, and passes the pupil in place of `user_id`."""

    @teacher_view
    @wraps(view)
    def with_pupil(request: HttpRequest, teacher: User, club: Club, user_id: int) -> Any:
        try:
            if (pupil := club.pupils.filter(pk=user_id).first()) is None:
                raise roster.NoSuchPupil
            return view(request, teacher, club, pupil)
        except Refusal as refusal:
            return as_page(request, refusal, context={"back": _list_path(club)})

    return with_pupil


@sensitive_post_parameters()
@never_cache
@require_form_methods
@accepts(NameListForm, is_upload=True)
@teacher_view
def class_list(request: HttpRequest, teacher: User, club: Club) -> HttpResponse:
    # Before the look for a repeat, whose own names would otherwise be "here already".
    names = real_names(club)
    if request.method != "POST":
        return render(request, "pupils/list.html", _list_context(club, names, NameListForm()))
    order = _order(request, teacher, club)
    if not order.is_done():
        form = NameListForm(request.POST, request.FILES, present=names.values())
        try:
            if not form.is_valid():
                return render(request, "pupils/list.html", _list_context(club, names, form))
            zone, address = timezone.get_current_timezone_name(), rate_limits.client_ip(request)
            cards.add_pupils(order, form.cleaned_data["names"], zone, address)
        except Refusal as refusal:
            return as_page(request, refusal, "pupils/list.html", _list_context(club, names, form))
    return _cards_page(request, order)


@never_cache
@require_POST
@teacher_view
def reset_all(request: HttpRequest, teacher: User, club: Club) -> HttpResponse:
    if not (pupil_ids := list(real_names(club))):
        return redirect(_list_path(club))
    order = _order(request, teacher, club)
    cards.replace_cards(order, pupil_ids)
    return _cards_page(request, order)


@require_form_methods
@accepts(RealNameForm)
@_pupil_view
def pupil_page(request: HttpRequest, teacher: User, club: Club, pupil: User) -> HttpResponse:
    name = real_names(club).get(pupil.pk, "")
    form = RealNameForm(post_data(request), initial={"name": name})
    if form.is_valid():
        roster.correct_name(teacher, club, pupil, form.cleaned_data["name"])
        messages.info(request, _("The name has been saved."))
        return redirect(_list_path(club))
    context = {"club": club, "pupil": pupil, "name": name, "form": form}
    release = releases.pending().filter(user=pupil).first()
    context |= {"move_form": MoveForm(teacher, club), "release": release}
    return render(request, "pupils/pupil.html", context)


@never_cache
@require_POST
@accepts("new_nick")
@_pupil_view
def reset(request: HttpRequest, teacher: User, club: Club, pupil: User) -> HttpResponse:
    order = _order(request, teacher, club)
    cards.replace_cards(order, [pupil.pk], new_nicks=bool(request.POST.get("new_nick")))
    return _cards_page(request, order)


@require_POST
@accepts(MoveForm)
@_pupil_view
def move(request: HttpRequest, teacher: User, club: Club, pupil: User) -> HttpResponse:
    form = MoveForm(teacher, club, request.POST)
    if not form.is_valid():
        messages.warning(request, _("Choose another class that you teach."))
        return redirect("pupils:pupil", club.pk, pupil.pk)
    roster.move(teacher, club, pupil, form.cleaned_data["to"])
    messages.info(request, _("The pupil has been moved. Their card still works."))
    return redirect(_list_path(club))


@require_POST
@_pupil_view
def delete(request: HttpRequest, teacher: User, club: Club, pupil: User) -> HttpResponse:
    roster.remove(teacher, club, pupil)
    messages.info(request, _("The pupil's account has been deleted."))
    return redirect(_list_path(club))


@never_cache
@require_POST
@_pupil_view
def release(request: HttpRequest, teacher: User, club: Club, pupil: User) -> HttpResponse:
    code = releases.offer(_order(request, teacher, club), pupil)
    address = site_url_of(request) + reverse("pupils:claim")
    context = {"club": club, "pupil": pupil, "name": real_names(club)[pupil.pk], "code": code}
    context |= {"release": releases.find(code), "address": address}
    return render(request, "pupils/release.html", context | {"qr": qr_code(f"{address}#{code}")})


@require_POST
@_pupil_view
def cancel_release(request: HttpRequest, teacher: User, club: Club, pupil: User) -> HttpResponse:
    releases.cancel(teacher, club, pupil)
    messages.info(request, _("The release has been cancelled, and its code no longer works."))
    return redirect("pupils:pupil", club.pk, pupil.pk)


def _list_path(club: Club) -> str:
    return reverse("pupils:list", args=[club.pk])


def _list_context(club: Club, names: dict[int, str], form: NameListForm) -> dict[str, Any]:
    pupils = club.pupils.in_bulk()
    releasing = set(releases.pending().filter(user__classroom=club).values_list("user", flat=True))
    rows = [(pupils[pk], name, pk in releasing) for pk, name in names.items() if pk in pupils]
    return {"club": club, "rows": rows, "form": form, "max_pupils": limits.MAX_PUPILS}


def _order(request: HttpRequest, teacher: User, club: Club) -> CardOrder:
    # A sender of its own, since other digests of a post are stored, and this one is a secret.
    seed = str(repeats.command_id(request, f"cards for {teacher.pk}") or secrets.token_hex())
    if file := request.FILES.get("file"):
        seed += sha256(file.read()).hexdigest()
        file.seek(0)
    return CardOrder(teacher, club, seed, request.LANGUAGE_CODE)


def _cards_page(request: HttpRequest, order: CardOrder) -> HttpResponse:
    address = site_url_of(request) + reverse("pupils:card")
    # A browser sends a fragment to no server, so the secret is in no log and in no Referer.
    shown = [(card, qr_code(f"{address}#{card.secret}")) for card in order.cards()]
    context = {"club": order.club, "cards": shown, "address": address}
    return render(request, "pupils/cards.html", context)
