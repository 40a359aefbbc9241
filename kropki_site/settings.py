import os
from pathlib import Path

import django_stubs_ext
from csp.constants import NONE, SELF
from django.http.request import split_domain_port

from kropki_site import environment

# Lets generic classes such as FormView take their type arguments at run time.
django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates, static files and docs inside this package, and a checkout beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

# Those counted by address leave room for a classroom of 40 behind one.
RATES = environment.rates(
    guests="200 per hour",
    sign_ups="120 per hour",
    log_ins="300 per 10 minutes",
    wrong_passwords="10 per 10 minutes",
    password_resets="100 per hour",
    mails="5 per hour",
    reports="20 per hour",
    invitations="60 per 10 minutes",
    tournaments="20 per day",
    clubs="10 per day",
    club_requests="30 per hour",
    announcements="10 per day",
    entry_codes="20 per 10 minutes",
    vacations="20 per hour",
    chat="10 per 20 seconds",
    imports="200 per hour",
    exports="100 per hour",
    name_searches="1200 per minute",
    study_moves="3000 per minute",
    puzzle_moves="1200 per minute",
    study_edits="400 per 20 seconds",
    study_saves="120 per 10 minutes",
    reviews="120 per hour",
    messages="100 per 20 seconds",
)
environment.refuse_unknown(RATES)

DEBUG = environment.flag("KROPKI_DEBUG")

CSRF_TRUSTED_ORIGINS = environment.origins()
ALLOWED_HOSTS = [
    *(split_domain_port(origin.partition("//")[2])[0] for origin in CSRF_TRUSTED_ORIGINS),
    *("localhost", "127.0.0.1", "[::1]"),
]
_IS_HTTPS = {origin.partition(":")[0] for origin in CSRF_TRUSTED_ORIGINS} == {"https"}
# `serve` speaks no TLS, so HTTPS means a proxy.
PROXIES = environment.whole_number("KROPKI_PROXIES", default=int(_IS_HTTPS))
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _IS_HTTPS
SECURE_SSL_REDIRECT = _IS_HTTPS
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if _IS_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = environment.flag("KROPKI_HSTS_PRELOAD")
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
# The API reads no cookie, so any site's pages may call it.
CORS_URLS_REGEX = "^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_EXPOSE_HEADERS = ["Retry-After"]

# It holds only fragments of templates, which a developer may be editing.
_CACHE = "dummy.DummyCache" if DEBUG else "locmem.LocMemCache"
CACHES = {"default": {"BACKEND": f"django.core.cache.backends.{_CACHE}"}}

# Any name is allowed, since each push service has a queue of its own.
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": []}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = environment.redis_url()
# The layer only carries messages between processes, so a single process has none. The other Redis
# layer, RedisChannelLayer, closes idle sockets and drops bursts.
_REDIS_LAYER = {
    "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
    "CONFIG": {"hosts": [REDIS_URL], "prefix": "kropki"},
}
CHANNEL_LAYERS = {"default": _REDIS_LAYER} if REDIS_URL else {}

ROLE = environment.role(has_redis=bool(REDIS_URL))
COMPUTER_PROCESSES = environment.whole_number(
    "KROPKI_COMPUTER_PROCESSES", default=max(1, min(4, (os.cpu_count() or 1) - 1)), least=1
)
METRICS_TOKEN = environment.text("KROPKI_METRICS_TOKEN")

# The server refuses a larger request before Django sees it.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 6 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

INSTALLED_APPS = [
    "django_tasks",
    "django_tasks_db",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "accounts",
    "realtime",
    "notifications",
    "chat",
    "games",
    "games.ratings",
    "games.rules",
    "studies",
    "tournaments",
    "puzzles",
    "bots",
    "learning",
    "clubs",
    "clubs.pupils",
    "clubs.homework",
    "players",
    "kropki_site",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "runtime.cookieless.CookielessMiddleware",
    "kropki_site.compression.CompressionMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "accounts.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "kropki_site.api.contract.ApiContractMiddleware",
    "runtime.posts.AcceptedPostsMiddleware",
    # These two only redirect. They come before the CSRF check, since a log-in changes the token.
    "accounts.repeats.RepeatedCommandMiddleware",
    "accounts.stale_pages.StalePageMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.middleware.MemberLocaleMiddleware",
    "accounts.middleware.SessionRenewalMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "accounts.middleware.BanNoticeMiddleware",
    "clubs.pupil_pages.PupilMiddleware",
    "runtime.errors.RefusalMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "kropki_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.preferences.context",
                "accounts.stale_pages.context",
                "notifications.views.context",
                "chat.views.context",
                "games.views.lobby.context",
                "kropki_site.site_name.context",
            ],
            "libraries": {"site_name": "kropki_site.site_name"},
        },
    }
]

DOCS_DIR = _ASSETS / "docs" / "programs"
STATICFILES_DIRS = [_ASSETS / "static"]
_APP_STATIC_DIRS = [_PACKAGE.parent.joinpath(*app.split("."), "static") for app in INSTALLED_APPS]
# Modules import one another by plain names, so the version is in the folder and not in each name.
STATIC_URL = f"/static/{environment.static_version(*STATICFILES_DIRS, *_APP_STATIC_DIRS)}/"

AUTH_USER_MODEL = "accounts.User"
PASSWORD_HASHERS = ["accounts.hashers.BoundedArgon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "/"
# The cookie is all that a guest has.
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60

_EMAIL = environment.email()
EMAIL_HOST, EMAIL_PORT = _EMAIL.get("EMAIL_HOST", ""), _EMAIL.get("EMAIL_PORT")
EMAIL_HOST_USER = _EMAIL.get("EMAIL_HOST_USER")
EMAIL_HOST_PASSWORD = _EMAIL.get("EMAIL_HOST_PASSWORD")
EMAIL_USE_TLS = _EMAIL.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _EMAIL.get("EMAIL_USE_SSL", False)
EMAIL_BACKEND = "accounts.smtp.EmailBackend"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = environment.sender(default=f"kropki@{ALLOWED_HOSTS[0]}")

# Chrome's, Chromium's, Firefox's, Edge's and Safari's. A leading dot takes in the subdomains.
PUSH_HOSTS = environment.push_hosts(
    "fcm.googleapis.com",
    "jmt17.google.com",
    ".push.services.mozilla.com",
    ".notify.windows.com",
    ".push.apple.com",
)

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pl", "Polski"), ("ru", "Русский"), ("uk", "Українська")]
LOCALE_PATHS = [_PACKAGE / "locale"]
TIME_ZONE = "UTC"

# Django's default sends errors nowhere once DEBUG is off.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "kropki_site.logs.RedactingFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # These would repeat, every second, an outage that live play reports in its own words.
        "channels_redis.pubsub": {"level": "CRITICAL"},
        "psycopg.pool": {"level": "ERROR"},
        "games.live.packer": {"level": "INFO"},
    },
}

# Last, so that no folder or key is made while a variable is wrong.
DATA_DIR = environment.data_dir()
DATABASES = {"default": environment.database(DATA_DIR)}
SECRET_KEY = environment.text("KROPKI_SECRET_KEY") or environment.stored_secret_key(DATA_DIR)
SITE_URL_FILE = DATA_DIR / "site-url"
# Numba reads it when it is imported, here or in a child process.
os.environ.setdefault("NUMBA_CACHE_DIR", str(DATA_DIR / "numba"))
