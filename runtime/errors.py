"""The one kind of refusal, and how a page, JSON, plain text and a socket each show it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from itertools import islice
from typing import Annotated, Any, Literal, NotRequired, TypeVar

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext
from pydantic import Field
from typing_extensions import TypedDict

from kropki import IllegalMove
from kropki.sentences import Sentence, gettext_noop, printable

Response = TypeVar("Response", bound=HttpResponseBase)

NO_SUCH_FIELD = Sentence(gettext_noop("There is no such field."))
_NOT_UNDERSTOOD = gettext_noop("The message was not understood: %(fault)s")
_RETRY_STATUSES = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class Refused(TypedDict):
    """The site says no, and has changed nothing."""

    type: Literal["refused"]
    id: Annotated[str | None, Field(description="The id of the command, if it was one.")]
    reason: Annotated[str, Field(description="A code, for programs.")]
    message: Annotated[str, Field(description="For people.")]
    errors: NotRequired[Annotated[dict[str, list[str]], Field(description="By bad field.")]]


class Refusal(Exception):
    """The site says no, and has changed nothing.

    `code` is for programs, and `status` for HTTP. As text, it says why in the language that is
    active when it is shown, so it may be raised in any thread.
    """

    text = ""
    """The message of a subclass that always says the same."""
    code = ""
    status: int = HTTPStatus.CONFLICT
    signing_up_helps = False
    """Whether its page offers to sign up."""
    retry_after_seconds = 5
    """For the Retry-After header of a 429 or a 503."""

    def __init__(self, message: Sentence | None = None, code: str = "", status: int | None = None):
        self.message = message or Sentence(self.text)
        super().__init__(self.message)
        self.code, self.status = code or self.code, status or self.status

    @staticmethod
    def from_illegal_move(error: IllegalMove) -> Refusal:
        return Refusal(error.sentence, error.code, HTTPStatus.BAD_REQUEST)

    def __str__(self) -> str:
        return self.message.render(gettext)


class InvalidInput(Refusal):
    """What was sent is malformed, or breaks the rules."""

    status = HTTPStatus.BAD_REQUEST

    @classmethod
    def not_understood(cls, error: Exception) -> InvalidInput:
        return cls(Sentence(_NOT_UNDERSTOOD, fault=_shortened(str(error), 200)))


class BadFields(InvalidInput):
    """Names the first few bad fields. It stays small whatever was sent."""

    code = "bad-fields"
    MAX_NAMED = 10

    def __init__(self, errors: Mapping[str, Iterable[object]]) -> None:
        """Each fault is a text or a `Sentence`."""
        self._errors = {
            _shortened(str(name), 60): list(islice(texts, self.MAX_NAMED))
            for name, texts in islice(errors.items(), self.MAX_NAMED)
        }
        super().__init__(Sentence(_NOT_UNDERSTOOD, fault=", ".join(self._errors)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a child process hand it back."""
        return BadFields, (self._errors,)

    @property
    def errors(self) -> dict[str, list[str]]:
        return {name: [*map(_fault_text, texts)] for name, texts in self._errors.items()}

    @property
    def faults(self) -> str:
        return " ".join(f"{name}: {' '.join(texts)}" for name, texts in self.errors.items())

    def __str__(self) -> str:
        return Sentence(_NOT_UNDERSTOOD, fault=self.faults).render(gettext)


def refusal_for(error: Refusal | ValueError) -> Refusal:
    """For what judging a user's input raises."""
    if isinstance(error, IllegalMove):
        return Refusal.from_illegal_move(error)
    return error if isinstance(error, Refusal) else InvalidInput.not_understood(error)


def _fault_text(fault: object) -> str:
    return _shortened(fault.render(gettext) if isinstance(fault, Sentence) else str(fault), 300)


def _shortened(text: str, length: int) -> str:
    return printable(text[:length]) + ("…" if len(text) > length else "")


def as_page(
    request: HttpRequest,
    refusal: Refusal,
    template: str = "refused.html",
    context: dict[str, Any] | None = None,
) -> HttpResponse:
    """Renders a refusal on a page of its own, or in any template that shows a `refusal`."""
    page = render(request, template, (context or {}) | {"refusal": refusal}, status=refusal.status)
    return with_retry_after(page, refusal.retry_after_seconds)


def as_json(refusal: Refusal, request_id: str | None = None) -> JsonResponse:
    """The socket's message with the refusal's status, for the API and the site's scripts."""
    response = JsonResponse(as_socket_message(refusal, request_id), status=refusal.status)
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return with_retry_after(response, refusal.retry_after_seconds)


def as_text(refusal: Refusal) -> HttpResponse:
    """For addresses that hand out a file, which programs fetch."""
    response = HttpResponse(f"{refusal}\n", "text/plain; charset=utf-8", refusal.status)
    return with_retry_after(response, refusal.retry_after_seconds)


def as_socket_message(refusal: Refusal, request_id: str | None) -> Refused:
    message = Refused(type="refused", id=request_id, reason=refusal.code, message=str(refusal))
    return {**message, "errors": refusal.errors} if isinstance(refusal, BadFields) else message


def is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") and not request.path.startswith("/api/docs")


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that its view did not catch."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return as_page(request, error) if isinstance(error, Refusal) else None


def with_retry_after(response: Response, seconds: int = Refusal.retry_after_seconds) -> Response:
    if response.status_code in _RETRY_STATUSES:
        response.setdefault("Retry-After", str(seconds))
    return response
