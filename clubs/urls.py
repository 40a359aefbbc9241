from django.urls import path

from clubs.views import pages

app_name = "clubs"
urlpatterns = [path("clubs/<slug:club_id>/", pages.club, name="club")]
