from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language

from games.history.api import api

urlpatterns = [
    path("", include("games.urls")),
    path("accounts/", include("accounts.urls")),
    path("", include("studies.urls")),
    path("api/", api.urls),
    path("language/", set_language, name="set-language"),
    path("language/catalog.js", JavaScriptCatalog.as_view(), name="script-catalog"),
]
