"""Views that are the same for everyone: they are shown no cookie, and can set none."""

from collections.abc import Callable
from typing import TypeVar

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import is_valid_path

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def cookieless(view: View) -> View:
    vars(view)["is_cookieless"] = True
    return view


class CookielessMiddleware:
    """It must come before any other that reads or sets a cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        match = is_valid_path(request.path_info)
        if not (match and hasattr(match.func, "is_cookieless")):
            return self._get_response(request)
        request.COOKIES = {}
        request.META.pop("HTTP_COOKIE", None)
        response = self._get_response(request)
        response.cookies.clear()
        if varies_by := response.get("Vary"):
            response["Vary"] = ", ".join(each for each in varies_by.split(", ") if each != "Cookie")
        return response
