from django.urls import path

from bots import views

app_name = "bots"
urlpatterns = [
    path("bots/", views.online, name="online"),
    path("accounts/bot/", views.convert, name="convert"),
]
