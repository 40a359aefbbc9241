from django.urls import path

from accounts.views import entrance, preferences

app_name = "accounts"
urlpatterns = [
    path("guest/", entrance.EnterAsGuest.as_view(), name="guest"),
    path("signup/", entrance.SignUp.as_view(), name="signup"),
    path("login/", entrance.LogIn.as_view(), name="login"),
    path("logout/", entrance.log_out, name="logout"),
    path("preferences/", preferences.preferences, name="preferences"),
]
