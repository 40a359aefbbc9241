from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.contrib.auth.views import RedirectURLMixin
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django.views.generic import FormView

from accounts import nicks, rate_limits
from accounts.authentication import authenticated_user
from accounts.forms import GuestForm, LogInForm, SignUpForm
from accounts.models import User
from accounts.requests import create_guest_for
from accounts.services import identity
from accounts.views.email import ask_to_confirm


@method_decorator(sensitive_post_parameters(), name="dispatch")
class _Entrance(RedirectURLMixin, FormView[Form]):
    """A form that ends with someone logged in, and sent on to a page of this site."""

    next_page = "/"

    def admit(self, form: Any) -> User | None:
        raise NotImplementedError

    def get_success_url(self) -> str:
        address = super().get_success_url()
        # A bare word would be taken for the name of a view.
        return address if "/" in address else self.get_default_redirect_url()

    def is_needless_for(self, user: User) -> bool:
        return not user.is_guest

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if (user := authenticated_user(request)) and self.is_needless_for(user):
            return redirect(self.get_success_url())
        return super().dispatch(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        try:
            if user := self.admit(form):
                identity.log_in(request, user)
                return redirect(self.get_success_url())
        except identity.NickTaken as error:
            form.add_error("nick", str(error))
        except rate_limits.RateLimitExceeded as error:
            # A fresh form, because drawing a bound log-in form would try its password.
            unbound = self.get_form_class()(initial=request.POST.dict())
            context = self.get_context_data(form=unbound, refusal=error)
            return self.render_to_response(context, status=HTTPStatus.TOO_MANY_REQUESTS)
        return self.form_invalid(form)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **context)


class EnterAsGuest(_Entrance):
    form_class = GuestForm
    template_name = "accounts/guest.html"

    def is_needless_for(self, user: User) -> bool:
        # A second click must not swap a guest for a new one.
        return True

    def admit(self, form: GuestForm) -> User | None:
        return (
            create_guest_for(self.request, form.cleaned_data["nick"]) if form.is_valid() else None
        )


class SignUp(_Entrance):
    form_class = SignUpForm
    template_name = "accounts/signup.html"

    def admit(self, form: SignUpForm) -> User | None:
        if not form.is_valid():
            return None
        rate_limits.hit("sign_ups", rate_limits.client_ip(self.request))
        typed = form.cleaned_data
        guest = authenticated_user(self.request)
        member = identity.sign_up(typed["nick"], typed["password1"], typed["email"], guest)
        if member.unconfirmed_email:
            ask_to_confirm(self.request, member)
        return member


class LogIn(_Entrance):
    form_class = LogInForm
    template_name = "accounts/login.html"

    def admit(self, form: LogInForm) -> User | None:
        address = rate_limits.client_ip(self.request)
        # By address and nick together, so that nobody can lock another person out.
        guesser = address, nicks.key_of(form.data.get("username", "")[:100])
        rate_limits.check("wrong_passwords", *guesser)
        rate_limits.hit("log_ins", address)
        if form.is_valid():
            return form.get_user()
        with suppress(rate_limits.RateLimitExceeded):
            rate_limits.hit("wrong_passwords", *guesser)
        return None


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    identity.log_out(request)
    return redirect("/")
