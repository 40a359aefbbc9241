from django.urls import path

from accounts.views import auth, email, passwords, preferences, tokens

app_name = "accounts"
urlpatterns = [
    path("guest/", auth.GuestLoginView.as_view(), name="guest"),
    path("signup/", auth.SignUpView.as_view(), name="signup"),
    path("login/", auth.LoginView.as_view(), name="login"),
    path("logout/", auth.log_out, name="logout"),
    path("preferences/", preferences.preferences, name="preferences"),
    path("password/", passwords.change_password, name="password"),
    path("password/forgotten/", passwords.forgotten_password, name="forgotten"),
    path("password/reset/<int:user_id>/<token>/", passwords.reset_password, name="reset"),
    path("tokens/", tokens.list_and_create, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke-token"),
    path("email/", email.change_email, name="email"),
    path("email/resend/", email.resend_confirmation, name="resend-confirmation"),
    path("email/confirm/<token>/", email.confirm_email, name="confirm-email"),
]
