from django.urls import path

from accounts import views

app_name = "accounts"
urlpatterns = [
    path("guest/", views.EnterAsGuest.as_view(), name="guest"),
    path("signup/", views.SignUp.as_view(), name="signup"),
    path("login/", views.LogIn.as_view(), name="login"),
    path("logout/", views.log_out, name="logout"),
]
