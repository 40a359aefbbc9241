from django.urls import include, path

from clubs.homework import views

_OF_A_CLASS = [
    path("", views.homework_list, name="list"),
    path("new/<slug:kind>/", views.new, name="new"),
    path("<slug:homework_id>/", views.edit, name="edit"),
    path("<slug:homework_id>/delete/", views.delete, name="delete"),
    path("<slug:homework_id>/start/", views.start, name="start"),
]

app_name = "homework"
urlpatterns = [
    path("clubs/<slug:club_id>/homework/", include(_OF_A_CLASS)),
    path("clubs/<slug:club_id>/homework.csv", views.spreadsheet, name="csv"),
]
