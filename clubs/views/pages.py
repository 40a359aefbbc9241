from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Club, User
from clubs.access import club_view


@club_view
def club(request: HttpRequest, user: User, club: Club) -> HttpResponse:
    return render(request, "clubs/base.html", {"club": club})
