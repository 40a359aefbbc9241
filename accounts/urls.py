from django.urls import path

from accounts.views import addresses, entrance, preferences, security

app_name = "accounts"
urlpatterns = [
    path("guest/", entrance.EnterAsGuest.as_view(), name="guest"),
    path("signup/", entrance.SignUp.as_view(), name="signup"),
    path("login/", entrance.LogIn.as_view(), name="login"),
    path("logout/", entrance.log_out, name="logout"),
    path("preferences/", preferences.preferences, name="preferences"),
    path("password/", security.change_password, name="password"),
    path("password/forgotten/", security.forgotten_password, name="forgotten"),
    path("password/reset/<int:user_id>/<token>/", security.reset_password, name="reset"),
    path("email/", addresses.change_email, name="email"),
    path("email/resend/", addresses.resend_confirmation, name="resend-confirmation"),
    path("email/confirm/<token>/", addresses.confirm_email, name="confirm-email"),
]
