from django.urls import include, path

from clubs.pupils.views import entrances, teachers

_of_a_class = [
    path("", teachers.class_list, name="list"),
    path("reset/", teachers.reset_all, name="reset-all"),
    path("<int:user_id>/", teachers.pupil_page, name="pupil"),
    path("<int:user_id>/reset/", teachers.reset, name="reset"),
    path("<int:user_id>/move/", teachers.move, name="move"),
    path("<int:user_id>/delete/", teachers.delete, name="delete"),
    path("<int:user_id>/release/", teachers.release, name="release"),
    path("<int:user_id>/release/cancel/", teachers.cancel_release, name="cancel-release"),
]

app_name = "pupils"
urlpatterns = [
    path("card/", entrances.card, name="card"),
    path("claim/", entrances.claim, name="claim"),
    path("clubs/<slug:club_id>/pupils/", include(_of_a_class)),
]
