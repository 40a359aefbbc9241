"""Entering as a guest, signing up, and logging in and out."""

from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth.views import RedirectURLMixin, redirect_to_login
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django.views.generic import FormView

from accounts import nicks, rate_limits, repeats
from accounts.authentication import authenticated_user
from accounts.forms import GuestForm, LoginForm, SignUpForm
from accounts.models import User
from accounts.requests import create_guest_for, member_of_repeat
from accounts.services import identity
from accounts.stale_pages import for_any_page
from accounts.views.email import queue_confirmation, report_delivery
from kropki.sentences import Sentence, gettext_noop
from runtime.bulkhead import Overloaded
from runtime.errors import Refusal, as_page


@method_decorator([for_any_page, sensitive_post_parameters()], name="dispatch")
class _AuthFormView(RedirectURLMixin, FormView[Form]):
    """A form that ends with someone logged in, and sent on to a page of this site."""

    next_page = "/"
    is_for_guests_too = True

    def get_user(self, form: Any) -> User | None:
        """The user to log in, who is created if need be, or None if the form is not valid."""
        raise NotImplementedError

    def get_success_url(self) -> str:
        address = super().get_success_url()
        # A bare word would be taken for the name of a view.
        return address if "/" in address else self.get_default_redirect_url()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        user = authenticated_user(request)
        if user and not (user.is_guest and self.is_for_guests_too):
            return redirect(self.get_success_url())
        return super().dispatch(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        try:
            if user := self.get_user(form):
                identity.log_in(request, user)
                return redirect(self.get_success_url())
        except identity.NickTaken as error:
            form.add_error("nick", str(error))
        except (rate_limits.RateLimitExceeded, Overloaded) as error:
            # A fresh form, because drawing a bound log-in form would try its password.
            unbound = self.get_form_class()(initial=request.POST.dict())
            [template] = self.get_template_names()
            return as_page(request, error, template, self.get_context_data(form=unbound))
        return self.form_invalid(form)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **context)


class GuestLoginView(_AuthFormView):
    form_class = GuestForm
    template_name = "accounts/guest.html"
    # A second click must not swap a guest for a new one.
    is_for_guests_too = False

    def get_user(self, form: GuestForm) -> User | None:
        if not form.is_valid():
            return None
        return create_guest_for(self.request, form.cleaned_data["nick"])


class SignUpView(_AuthFormView):
    form_class = SignUpForm
    template_name = "accounts/signup.html"

    def get_user(self, form: SignUpForm) -> User | None:
        if not form.is_valid():
            return None
        try:
            member = member_of_repeat(self.request) or self._sign_up(form.cleaned_data)
        except identity.NickTaken:
            if (simultaneous := member_of_repeat(self.request)) is None:
                raise
            member = simultaneous
        report_delivery(self.request, member)
        return member

    def _sign_up(self, typed: dict[str, str]) -> User:
        rate_limits.hit("sign_ups", rate_limits.client_ip(self.request))
        return identity.sign_up(
            typed["nick"],
            typed["password1"],
            typed["email"],
            guest=authenticated_user(self.request),
            after_save=partial(queue_confirmation, self.request),
            command_id=repeats.log_in_command_id(self.request),
        )


class LoginView(_AuthFormView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def get_user(self, form: LoginForm) -> User | None:
        address = rate_limits.client_ip(self.request)
        # By address and nick together, so that nobody can lock another person out.
        key = address, nicks.key_of(form.data.get("username", "")[:100])
        rate_limits.check("wrong_passwords", *key)
        rate_limits.hit("log_ins", address)
        if form.is_valid():
            return form.get_user()
        with suppress(rate_limits.RateLimitExceeded):
            rate_limits.hit("wrong_passwords", *key)
        return None


def admin_login(request: HttpRequest) -> HttpResponse:
    """The admin's log-in page. It refuses a member, whom the log-in form would send back here."""
    user = authenticated_user(request)
    if user and not (user.is_guest or user.is_staff):
        text = gettext_noop("These pages are for the site's staff only.")
        raise Refusal(Sentence(text), "staff-only", HTTPStatus.FORBIDDEN)
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))


@for_any_page
@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    identity.log_out(request)
    response = redirect("/")
    response.delete_cookie(settings.SESSION_COOKIE_NAME, samesite="Lax")
    return response
