from django.urls import path

from learning import views

app_name = "learning"
urlpatterns = [
    path("rules/", views.rules, name="rules"),
    path("learn/", views.tutorial, name="tutorial"),
]
