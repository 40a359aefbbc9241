"""Holds each request to what the API's published schema says of its route."""

import re
from functools import cache
from http import HTTPStatus
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from accounts.authentication import bearer_secret
from kropki.sentences import Sentence, gettext_noop
from kropki.serial import Json
from kropki_site.api.root import api
from runtime import posts
from runtime.errors import Refusal, as_json
from runtime.json_input import NoFields, parse

_PATH_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


class ApiContractMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        match = request.resolver_match
        if match is None or "ninja" not in match.app_names:
            return None
        if not (routes := _paths().get("/" + _PATH_PARAMETER.sub(r"{\1}", match.route))):
            return None
        if not (route := routes.get(str(request.method).lower())):
            return _wrong_method(", ".join(routes).upper())
        if {} not in route["security"] and bearer_secret(request) is None:
            # The route refuses it before it reads anything, and that is the first thing to mend.
            return None
        try:
            _check(request, route)
        except Refusal as refusal:
            return as_json(refusal)
        return None


@cache
def _paths() -> dict[str, Json]:
    paths: dict[str, Json] = api.get_openapi_schema()["paths"]
    return paths


def _max_bytes_of(route: Json) -> int:
    """Only a route that takes a file takes a large body."""
    kinds = route.get("requestBody", {}).get("content", {}).values()
    takes_file = any(kind["schema"].get("format") == "binary" for kind in kinds)
    return posts.MAX_UPLOAD_BYTES if takes_file else posts.MAX_BODY_BYTES


def _check(request: HttpRequest, route: Json) -> None:
    posts.check_size(request, _max_bytes_of(route))
    parameters = {
        each["name"]: forms.CharField(max_length=each["schema"].get("maxLength"))
        for each in route.get("parameters", ())
        if each["in"] == "query"
    }
    posts.check_fields(request.GET.lists(), parameters)
    if "requestBody" not in route and request.body:
        parse(NoFields, request.body)


def _wrong_method(allowed: str) -> HttpResponse:
    text = Sentence(gettext_noop("This address takes only %(methods)s."), methods=allowed)
    response = as_json(Refusal(text, "wrong-method", HTTPStatus.METHOD_NOT_ALLOWED))
    response["Allow"] = allowed
    return response
