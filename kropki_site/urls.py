from collections.abc import Iterator

from django.apps import apps
from django.contrib import admin
from django.contrib.sitemaps.views import sitemap
from django.urls import URLResolver, include, path
from django.utils.module_loading import module_has_submodule
from django.views.generic import RedirectView, TemplateView

from accounts.views.auth import admin_login, log_out
from accounts.views.preferences import set_language
from kropki_site import views
from kropki_site.sitemaps import SITEMAPS

handler400 = views.bad_request
handler500 = views.server_error

_PREFIXES = {"accounts": "accounts/", "notifications": "inbox/"}


def _urls_of_apps() -> Iterator[URLResolver]:
    for app in apps.get_app_configs():
        is_feature = not app.name.startswith(("django", "kropki_site"))
        if is_feature and module_has_submodule(app.module, "urls"):
            yield path(_PREFIXES.get(app.name, ""), include(f"{app.name}.urls"))


urlpatterns = [
    *_urls_of_apps(),
    path("about/", views.about, name="about"),
    path("manifest.json", views.manifest, name="manifest"),
    path("robots.txt", views.robots),
    path("sitemap.xml", sitemap, {"sitemaps": SITEMAPS}, name="sitemap"),
    path("offline/", TemplateView.as_view(template_name="offline.html"), name="offline"),
    path("api/", include("kropki_site.api.urls")),
    path("healthz", views.health, name="health"),
    path("metrics", views.metrics),
    path("language/", set_language, name="set-language"),
    path("language/catalog.js", views.script_catalog, name="script-catalog"),
    # The admin's own forms would neither limit guesses nor close sockets.
    path("admin/login/", admin_login),
    path("admin/password_change/", RedirectView.as_view(pattern_name="accounts:password")),
    path("admin/logout/", log_out),
    path("admin/", admin.site.urls),
]
