"""The one kind of refusal, and how a page, JSON, plain text and a socket each show it."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from kropki import IllegalMove
from kropki.sentences import Sentence


class Refusal(Exception):
    """The site says no, and has changed nothing.

    `code` is for programs, and `status` for HTTP. As text, it says why in the language that is
    active when it is shown, so it may be raised in any thread.
    """

    code = ""
    status: int = HTTPStatus.CONFLICT
    signing_up_helps = False
    """Whether its page offers to sign up."""

    def __init__(self, message: Sentence, code: str | None = None, status: int | None = None):
        super().__init__(message)
        self.message = message
        self.code, self.status = code or self.code, status or self.status

    @staticmethod
    def from_illegal_move(error: IllegalMove) -> Refusal:
        return Refusal(error.sentence, error.code, HTTPStatus.BAD_REQUEST)

    def __str__(self) -> str:
        return self.message.render(gettext)


class InvalidInput(Refusal):
    """What was sent is malformed, or breaks the rules."""

    status = HTTPStatus.BAD_REQUEST


def as_page(
    request: HttpRequest,
    refusal: Refusal,
    template: str = "refused.html",
    context: dict[str, Any] | None = None,
) -> HttpResponse:
    """Renders a refusal on a page of its own, or in any template that shows a `refusal`."""
    return render(request, template, (context or {}) | {"refusal": refusal}, status=refusal.status)


def as_json(refusal: Refusal) -> JsonResponse:
    """Gives the message as `refusal`, and the code, if there is one, as `reason`."""
    reason = {"reason": refusal.code} if refusal.code else {}
    return JsonResponse(reason | {"refusal": str(refusal)}, status=refusal.status)


def as_text(refusal: Refusal) -> HttpResponse:
    """For addresses that hand out a file, which programs fetch."""
    return HttpResponse(f"{refusal}\n", "text/plain; charset=utf-8", refusal.status)


def as_socket_message(refusal: Refusal, request_id: str | None) -> dict[str, object]:
    return {"type": "refused", "id": request_id, "reason": refusal.code, "message": str(refusal)}


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that its view did not catch."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return as_page(request, error) if isinstance(error, Refusal) else None
