from django.urls import path

from accounts.views import auth, email, passwords, preferences

app_name = "accounts"
urlpatterns = [
    path("guest/", auth.EnterAsGuest.as_view(), name="guest"),
    path("signup/", auth.SignUp.as_view(), name="signup"),
    path("login/", auth.LogIn.as_view(), name="login"),
    path("logout/", auth.log_out, name="logout"),
    path("preferences/", preferences.preferences, name="preferences"),
    path("password/", passwords.change_password, name="password"),
    path("password/forgotten/", passwords.forgotten_password, name="forgotten"),
    path("password/reset/<int:user_id>/<token>/", passwords.reset_password, name="reset"),
    path("email/", email.change_email, name="email"),
    path("email/resend/", email.resend_confirmation, name="resend-confirmation"),
    path("email/confirm/<token>/", email.confirm_email, name="confirm-email"),
]
