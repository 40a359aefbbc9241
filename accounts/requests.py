"""The person behind a request."""

from django.http import HttpRequest

from accounts import rates, services
from accounts.models import User


def user_of(request: HttpRequest) -> User | None:
    return request.user if request.user.is_authenticated else None


def guest_from(request: HttpRequest, nick: str) -> User:
    rates.spend("guests", rates.address_of(request))
    return services.create_guest(nick)
