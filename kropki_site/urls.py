from django.contrib import admin
from django.contrib.sitemaps.views import sitemap
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView
from django.views.i18n import JavaScriptCatalog

from accounts.views.admin_login import admin_login
from accounts.views.auth import log_out
from accounts.views.preferences import set_language
from kropki_site import views
from kropki_site.sitemaps import SITEMAPS

handler400 = views.bad_request
handler500 = views.server_error

# The admin's own strings would double the size of the catalog that every page loads.
_catalog = JavaScriptCatalog.as_view(packages=["kropki_site"])

urlpatterns = [
    path("", include("games.urls")),
    path("", include("studies.urls")),
    path("", include("learning.urls")),
    path("", include("tournaments.urls")),
    path("", include("puzzles.urls")),
    path("", include("players.urls")),
    path("", include("bots.urls")),
    path("accounts/", include("accounts.urls")),
    path("inbox/", include("notifications.urls")),
    path("about/", views.about, name="about"),
    path("manifest.json", views.manifest, name="manifest"),
    path("robots.txt", views.robots),
    path("sitemap.xml", sitemap, {"sitemaps": SITEMAPS}, name="sitemap"),
    path("offline/", TemplateView.as_view(template_name="offline.html"), name="offline"),
    path("api/", include("kropki_site.api.urls")),
    path("healthz", views.health),
    path("metrics", views.metrics),
    path("language/", set_language, name="set-language"),
    path("language/catalog.js", _catalog, name="script-catalog"),
    # The admin's own forms would neither limit guesses nor close sockets.
    path("admin/login/", admin_login),
    path("admin/password_change/", RedirectView.as_view(pattern_name="accounts:password")),
    path("admin/logout/", log_out),
    path("admin/", admin.site.urls),
]
