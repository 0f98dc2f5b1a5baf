"""Django's settings. The few that an operator may change come from the environment."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from core import home

django_stubs_ext.monkeypatch()  # Lets Django's generic classes take type arguments.

env = environ.Env()
ROOT = Path(__file__).parent.parent

SECRET_KEY = home.secret("django")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS.append("*" if home.HOST in home.EVERY_INTERFACE else home.URL_HOST)
if home.PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(home.PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [home.PUBLIC_URL]
if home.PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
# Cookies ignore ports, and several homes can run side by side on one host.
SESSION_COOKIE_NAME = f"cubeplex_{home.installation()}"
PREVIEW_DOMAIN = home.PREVIEW_DOMAIN
PREVIEW_HOSTS = [f"*.{domain}:*" for domain in ("localhost", PREVIEW_DOMAIN) if domain]
if PREVIEW_DOMAIN and home.PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_NAME = f"__Host-{SESSION_COOKIE_NAME}"  # No neighbouring host can set this one.

INSTALLED_APPS = [
    "cubeplex",
    "automations",
    "agents",
    "transfer",
    "artifacts",
    "conversations",
    "sandboxes",
    "providers",
    "workspaces",
    "allauth",
    "allauth.account",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "cubeplex.adminsite.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "cubeplex.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
TIME_ZONE = "UTC"
USE_I18N = False

DATABASES = {
    "default": env.db_url_config(home.DATABASE_URL)
    | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
}
DATABASES["default"].setdefault("OPTIONS", {}).update(
    connect_timeout=5,
    # Without the timeout, a frozen worker's lock would block its successor for ever.
    options="-c idle_in_transaction_session_timeout=5s -c jit=off",
)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = CELERY_RESULT_BACKEND = home.REDIS_URL.replace("unix://", "redis+socket://")
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_timeout": 2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_RESULT_EXPIRES = 60
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 8
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULE = {
    "stop the departed": {"task": "cubeplex.stop_the_departed", "schedule": 30},
    "deliver webhooks": {"task": "automations.deliver_webhooks", "schedule": 10},
    "prune deliveries": {"task": "automations.prune_deliveries", "schedule": 3600},
    "forget unsent": {"task": "artifacts.forget_unsent", "schedule": 3600},
    "finish purges": {"task": "cubeplex.finish_purges", "schedule": 15},
    "forget expired": {"task": "workspaces.forget_expired", "schedule": 3600},
    "follow pull requests": {"task": "automations.follow_pull_requests", "schedule": 15},
    "fire automations": {"task": "automations.fire_due", "schedule": 10},
    "sweep imports": {"task": "transfer.sweep_imports", "schedule": 30},
}

AUTH_USER_MODEL = "workspaces.User"
AUTHENTICATION_BACKENDS = ["workspaces.sessions.Backend"]
SESSION_ENGINE = "workspaces.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "workspaces.signin.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
# A whole office may sign in from one address, so the tight limit is the one on each account.
ACCOUNT_RATE_LIMITS = {"login": "600/m/ip", "login_failed": "100/m/ip,5/5m/key"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "blob:"],
        "font-src": ["'self'", "data:"],
        "style-src": ["'self'", "'unsafe-inline'"],  # KaTeX and Mermaid style what they draw.
        "frame-src": ["'self'", *PREVIEW_HOSTS],
        "connect-src": ["'self'", *PREVIEW_HOSTS],  # To learn whether a preview can be reached.
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

MEDIA_ROOT = home.HOME / "files"  # Behind Django's storage API; never served as it is.

STATIC_URL = "/static/"
STATICFILES_DIRS = [("app", ROOT / "web" / "dist")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/app/assets/"
SILENCED_SYSTEM_CHECKS = ["staticfiles.W004"]  # Commands may run before the web app is built.

MAX_ATTACHMENT_BYTES = env.int("CUBEPLEX_ATTACHMENT_MB", default=10) << 20
RUN_SLOTS = env.int("CUBEPLEX_RUN_SLOTS", default=1000)  # Runs that one worker carries at once.
RATE_LIMIT = env.int("CUBEPLEX_RATE_LIMIT", default=6000)  # Requests a minute, of each caller.
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "workspaces.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["workspaces.throttling.RateLimit"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "core.formats.Pagination",
    "DEFAULT_PARSER_CLASSES": ["core.formats.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["core.formats.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "cubeplex.schema.AutoSchema",
    "EXCEPTION_HANDLER": "core.api.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CubePlex",
    "DESCRIPTION": "Make a bearer token under Settings, API tokens.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": [
        "cubeplex.schema.describe_events",
        "cubeplex.schema.describe_refusals",
    ],
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "docExpansion": "none", "validatorUrl": None},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "filters": {
        "faults": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda r: r.exc_info and r.levelname == "ERROR",
        }
    },
    # A refusal, or a failed health check, is an answer and not a fault.
    "loggers": {"django.request": {"filters": ["faults"]}},
}
