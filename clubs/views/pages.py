"""The list of clubs, the form for a new one, and a club's page with what members do there."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import nicks
from accounts.authentication import authenticated_user
from accounts.models import Club, User
from accounts.models.club import ClubQuerySet, Role
from accounts.repeats import create_once
from accounts.requests import member_required, post_data, require_form_methods
from clubs.classroom import calls
from clubs.forms import AnnouncementForm, NewClubForm
from clubs.pupils.names import real_names
from clubs.ranking import ranked
from clubs.refusals import ClubRefusal
from clubs.services import leading, members
from games import labels
from kropki import Variant
from kropki.sentences import printable
from runtime.errors import Refusal, as_page
from runtime.posts import MAX_SHORT_LENGTH, accepts
from studies.models import Study

MAX_LISTED = 50
MEMBERS_A_PAGE = 100
TEMPLATE = "clubs/club.html"


@require_safe
@never_cache
def club_list(request: HttpRequest) -> HttpResponse:
    typed = printable(request.GET.get("q", "")[:100]).strip()
    found = Club.objects.listed().filter(search_key__contains=nicks.search_key(typed))
    context: dict[str, Any] = {"typed": typed, "found": _with_sizes(found.order_by("-created_at"))}
    if user := authenticated_user(request):
        invited = user.memberships.filter(role=Role.INVITED).values("club")
        context["own"] = _with_sizes(Club.objects.of(user.pk).order_by("name"))
        context["invitations"] = Club.objects.open().filter(pk__in=invited)
    return render(request, "clubs/list.html", context)


@require_form_methods
@member_required
@accepts(NewClubForm)
def new(request: HttpRequest, member: User) -> HttpResponse:
    form = NewClubForm(post_data(request), initial=request.GET.dict())
    if not form.is_valid():
        return render(request, "clubs/new.html", {"form": form})
    try:
        found = partial(leading.found, member, **form.cleaned_data)
        return redirect(create_once(request, member, Club, found))
    except Refusal as refusal:
        return as_page(request, refusal, "clubs/new.html", {"form": form})


@require_safe
@never_cache
def club(request: HttpRequest, club_id: str) -> HttpResponse:
    return render(request, TEMPLATE, club_context(request, _find(request, club_id)))


@require_safe
@never_cache
def ranking(request: HttpRequest, club_id: str) -> HttpResponse:
    found, user = _find(request, club_id), authenticated_user(request)
    variant = request.GET.get("variant", "")
    variant = variant if variant in labels.VARIANTS else Variant.TERRITORY
    by = request.GET.get("by", "")
    by = by if by in ("points", "rating") else "points" if found.is_class else "rating"
    rows = ranked(found, variant, by_points=by == "points")
    is_leader = found.is_led_by(user.pk if user else None)
    names = real_names(found) if is_leader and found.is_class else {}
    named = [(place, row, names.get(row.user.pk)) for place, row in rows]
    context = {
        "club": found,
        "page": Paginator(named, MEMBERS_A_PAGE).get_page(request.GET.get("page", "")[:9]),
        "variants": labels.VARIANTS,
        "variant": variant,
        "by": by,
        "can_manage": is_leader and not found.is_class,
    }
    return render(request, "clubs/members.html", context)


@require_POST
@member_required
@accepts("code")
def join(request: HttpRequest, member: User, club_id: str) -> HttpResponse:
    found = _find(request, club_id)
    try:
        members.join(found.pk, member, request.POST.get("code", ""))
    except Refusal as refusal:
        return as_page(request, refusal, TEMPLATE, club_context(request, found))
    return redirect(found)


@require_POST
@member_required
def leave(request: HttpRequest, member: User, club_id: str) -> HttpResponse:
    is_known = Q(kind=Club.Kind.CLUB) | Q(pk__in=member.memberships.values("club"))
    found = get_object_or_404(Club.objects.open().filter(is_known), pk=club_id)
    try:
        members.leave(found.pk, member)
    except Refusal as refusal:
        return as_page(request, refusal, TEMPLATE, club_context(request, found))
    return redirect("clubs:list" if found.is_class else found)


@require_POST
@member_required
def accept_invitation(request: HttpRequest, member: User, club_id: str) -> HttpResponse:
    try:
        members.accept_invitation(club_id, member)
    except Http404:
        # The same answer as for a class that exists.
        raise ClubRefusal("no-invitation") from None
    messages.info(request, _("You are now a teacher of this class."))
    return redirect("clubs:club", club_id)


def club_context(request: HttpRequest, found: Club) -> dict[str, Any]:
    user = authenticated_user(request)
    role = user and found.memberships.filter(user=user).values_list("role", flat=True).first()
    context: dict[str, Any] = {
        "club": found,
        "role": role,
        "leaders": found.leaders().order_by("nick_key"),
        "code": (request.POST.get("code") or request.GET.get("code", ""))[:MAX_SHORT_LENGTH],
        "announcement_form": AnnouncementForm(),
    }
    if role in (Role.LEADER, Role.MEMBER):
        context["is_member"], context["chat_classroom"] = True, found.pk
        context["announcements"] = found.announcements.select_related("author").order_by("-pk")
    if role == Role.LEADER and found.is_class:
        context["has_pupils"] = found.pupils.exists()
        context["studies"] = Study.objects.of_club(found).only("title")
        context["call"] = calls.current().filter(club=found).select_related("study").first()
    return context


def _find(request: HttpRequest, club_id: str) -> Club:
    return get_object_or_404(Club.objects.accessible_to(authenticated_user(request)), pk=club_id)


def _with_sizes(clubs: ClubQuerySet) -> list[Club]:
    """The first few, each with its `size`, which is counted only for them."""
    chosen = list(clubs.values_list("pk", flat=True)[:MAX_LISTED])
    is_in = Q(memberships__role__in=(Role.LEADER, Role.MEMBER), memberships__user__is_banned=False)
    return list(clubs.filter(pk__in=chosen).annotate(size=Count("memberships", filter=is_in)))
