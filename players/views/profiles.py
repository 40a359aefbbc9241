from http import HTTPStatus

from django.contrib import messages
from django.db.models import BooleanField, ExpressionWrapper
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from accounts import nicks
from accounts.authentication import authenticated_user
from accounts.models import Club, Relationship, User
from accounts.pupils import people_known_to, player_named
from accounts.requests import member_required, post_data, require_form_methods, user_required
from games.history import other_nicks, totals
from games.history.players import Player
from games.history.search import Search
from games.history.summary import rows_of
from kropki import Variant
from kropki.sentences import Sentence, gettext_noop, printable
from players import ranking, stats
from players.forms import ProfileForm
from players.models import Profile, Sanction
from players.services import profiles
from players.views.friends import contact_context
from realtime.presence import online_for
from runtime.errors import Refusal
from runtime.posts import accepts

MAX_RECENT_GAMES = 5
MAX_IMPORTED_OPPONENTS = 5
MAX_SEARCH_RESULTS = 50
MAX_SANCTIONS = 10
_RELATIONSHIP_KINDS = {
    "follow": Relationship.Kind.FOLLOWS,
    "block": Relationship.Kind.BLOCKS,
    "none": None,
}


@require_safe
def profile(request: HttpRequest, nick: str) -> HttpResponse:
    viewer = authenticated_user(request)
    player = get_object_or_404(player_named(nick, viewer))
    context = contact_context(player, viewer)
    is_teacher = bool(viewer and player.classroom and player.classroom.is_led_by(viewer.pk))
    if player.is_banned and not (is_teacher or (viewer and viewer.is_staff)):
        return render(request, "players/banned.html", context, status=HTTPStatus.NOT_FOUND)
    search = Search(viewer, "played", Player.of(player))
    by_variant = stats.stats_of(player, viewer)
    context |= {
        "profile": Profile.objects.filter(user=player, user__is_banned=False).only("words").first(),
        "stats": by_variant,
        "best_wins": stats.best_wins(player, by_variant, viewer),
        "clubs": Club.objects.accessible_to(viewer)
        .filter(pk__in=Club.objects.of(player.pk))
        .order_by("name"),
        "puzzles": stats.puzzles_of(player),
        "rows": rows_of(search, search.page(size=MAX_RECENT_GAMES).games),
    }
    if is_teacher:
        context["sanctions"] = player.sanctions.all()[:MAX_SANCTIONS]
    if viewer == player:
        context["sanctions"] = player.sanctions.filter(kind=Sanction.Kind.WARN)[:MAX_SANCTIONS]
        imported = other_nicks.results_of(player)
        context["imported"] = imported.by_variant
        context["imported_opponents"] = [*imported.by_opponent.items()][:MAX_IMPORTED_OPPONENTS]
    elif viewer:
        context["against"] = totals.results_against(viewer, player)
        context["against_imported"] = other_nicks.results_of(viewer).against(player.nick)
    return render(request, "players/profile.html", context)


@require_safe
@cache_control(max_age=24 * 60 * 60)
def avatar(request: HttpRequest, nick: str) -> HttpResponse:
    shown = Profile.objects.filter(user__is_banned=False).exclude(avatar_digest="")
    found = get_object_or_404(shown, user__in=player_named(nick, authenticated_user(request)))
    return HttpResponse(bytes(found.avatar), "image/webp")


@require_POST
@user_required
@accepts("tie")
def set_relationship(request: HttpRequest, user: User, nick: str) -> HttpResponse:
    player = get_object_or_404(player_named(nick, user))
    if (kind := request.POST.get("tie", "")) not in _RELATIONSHIP_KINDS:
        text = gettext_noop("Choose to follow the player, to block them, or neither.")
        raise Refusal(Sentence(text), "bad-relationship", HTTPStatus.BAD_REQUEST)
    profiles.set_relationship(user, player, _RELATIONSHIP_KINDS[kind])
    return redirect(player)


@require_form_methods
@member_required
@accepts(ProfileForm, is_upload=True)
def edit(request: HttpRequest, member: User) -> HttpResponse:
    if member.is_muted:
        text = gettext_noop("A moderator has muted you, so you cannot edit your profile.")
        raise Refusal(Sentence(text), "muted", HTTPStatus.FORBIDDEN)
    own = Profile.objects.filter(user=member).defer("avatar").first()
    initial = {"words": own and own.words, "other_nicks": "\n".join(other_nicks.names_of(member))}
    form = ProfileForm(post_data(request), request.FILES or None, initial=initial)
    if not (own and own.avatar_digest):
        del form.fields["remove_avatar"]
    if not form.is_valid():
        return render(request, "players/edit.html", {"form": form, "player": member})
    chosen = form.cleaned_data
    avatar = chosen["avatar"] or (b"" if chosen.get("remove_avatar") else None)
    profiles.edit(member, chosen["words"], avatar)
    if "other_nicks" in request.POST:
        other_nicks.store(member, chosen["other_nicks"])
    messages.info(request, _("Saved."))
    return redirect(member)


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    typed = printable(request.GET.get("q", "")[:100]).strip()
    context: dict[str, object] = {"typed": typed}
    if key := nicks.search_key(typed):
        context["found"] = User.objects.search(
            people_known_to(authenticated_user(request)), key, MAX_SEARCH_RESULTS
        )
    if viewer := authenticated_user(request):
        is_online = ExpressionWrapper(online_for(viewer.pk, "other"), BooleanField())
        own = viewer.relationships.select_related("other")
        relationships = list(own.order_by(is_online.desc(), "other__nick_key"))
        for kind in Relationship.Kind:
            context[kind] = [each.other for each in relationships if each.kind == kind]
    return render(request, "players/search.html", context)


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    boards = [(variant, board) for variant in Variant if (board := ranking.leaderboard(variant))]
    return render(request, "players/leaderboard.html", {"boards": boards})
