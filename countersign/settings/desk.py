import os
from pathlib import Path

import django_stubs_ext
from csp.constants import NONE, SELF

from countersign.settings import environment

django_stubs_ext.monkeypatch()
# Or numpy starts a thread, with buffers, for each core. The router's training inherits it.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# The desk

DATA_DIR = environment.data_dir()
STORAGES = {
    "default": environment.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
INITIAL_CURRENCY = environment.currency()
DEMO = False

_public = environment.url("COUNTERSIGN_URL", "https", "http")
PUBLIC_URL = f"{_public.scheme}://{_public.netloc}" if _public else ""
HTTPS = PUBLIC_URL.startswith("https:")
TRUSTED_PROXY = environment.text("COUNTERSIGN_TRUSTED_PROXY", "127.0.0.1" if HTTPS else "")

_redis = environment.url("REDIS_URL", "redis", "rediss")
REDIS_URL = _redis.geturl() if _redis else ""

SMTP = environment.smtp()
DEFAULT_FROM_EMAIL = environment.text("COUNTERSIGN_FROM_EMAIL", "support@localhost")
EMAIL_BACKEND = "tickets.mail.outbox.OutboxBackend"

MCP_SERVERS = environment.text("COUNTERSIGN_MCP_SERVERS")

MODEL = environment.text("COUNTERSIGN_MODEL")
SMALL_MODEL = environment.text("COUNTERSIGN_SMALL_MODEL")
_model_url = environment.url("OPENAI_BASE_URL", "https", "http")
MODEL_BASE_URL = _model_url.geturl() if _model_url else ""
MODEL_API_KEY = environment.text("OPENAI_API_KEY")
MODEL_TIMEOUT = environment.seconds("COUNTERSIGN_MODEL_TIMEOUT", 120)

_tools = environment.text("COUNTERSIGN_TOOLS_DIR")
TOOLS_DIR = Path(_tools).expanduser().resolve() if _tools else None

PRIVATE_HOSTS = environment.hosts("COUNTERSIGN_PRIVATE_HOSTS")
if _model_url and _model_url.hostname:
    PRIVATE_HOSTS.append(_model_url.hostname)

# Django

INSTALLED_APPS = [
    "countersign",
    "infrastructure",
    "accounts",
    "tickets",
    "agent",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "infrastructure.health.ProbeMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "infrastructure.request_log.RequestLogMiddleware",
    "infrastructure.pacing.PacingMiddleware",
    "infrastructure.middleware.NoStoreMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.middleware.SessionUseMiddleware",
    "accounts.middleware.LanguageMiddleware",
    "accounts.middleware.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "infrastructure.middleware.TimeZoneMiddleware",
    "infrastructure.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "countersign.urls"
WSGI_APPLICATION = "countersign.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # The roles page posts about fifty for each role.
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]

# In the database, so that rate limits span processes and signing in does not depend on Redis.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    },
    # Each is keyed by all that it shows, so processes need not share them.
    "template_fragments": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 5000},
    },
}

# A wheel carries templates/, static/ and locale/ inside the package; a checkout, beside it.
_package = Path(__file__).resolve().parent.parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "infrastructure.templatetags.pages",
                "infrastructure.templatetags.translated",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.context.desk",
                "agent.providers.context.model",
            ],
        },
    }
]
FORM_RENDERER = "infrastructure.forms.Renderer"
LOCALE_PATHS = [_assets / "locale"]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True

_as_json = environment.choice("COUNTERSIGN_LOG_FORMAT", "text", "json") == "json"
_levels = ("info", "warning") if _as_json else ("warning", "info")
_level = environment.choice("COUNTERSIGN_LOG_LEVEL", *_levels, "debug").upper()
_ours = ("countersign", "agent", "tickets", "accounts", "infrastructure")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "lines": {
            "()": "infrastructure.logs.Formatter",
            "as_json": _as_json,
            "quotes_errors": _level == "DEBUG",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": _level} for name in _ours},
        "django": {"handlers": [], "level": "ERROR"},
        # The MCP SDK's client logs answers that it cannot parse, and they may hold secrets.
        **{name: {"level": "CRITICAL"} for name in ("client", "mcp.client", "mcp.shared")},
        # Below this they log whole addresses and headers, as under `celery worker -l info`.
        **{name: {"level": "WARNING"} for name in ("httpx2", "httpcore2")},
        "waitress.queue": {"level": "ERROR"},
    },
}

# Security

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([_public.hostname] if _public else [])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_ENGINE = "accounts.signin.sessions"
_this_host_only = "__Host-" if HTTPS else ""  # So that no sibling domain can plant either cookie.
SESSION_COOKIE_NAME = f"{_this_host_only}countersign_session"
CSRF_COOKIE_NAME = f"{_this_host_only}countersign_csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_SSL_REDIRECT, SECURE_SSL_HOST = HTTPS, _public.netloc if _public else None
SILENCED_SYSTEM_CHECKS = [
    # Both would force HTTPS on every name below the desk's, which are not the desk's to decide on.
    "security.W005",  # HSTS for subdomains.
    "security.W021",  # HSTS preloading, which needs the first, and takes months to undo.
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# Signing in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.signin.backend.Backend"]
_rules = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_rules}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_rules}.CommonPasswordValidator"},
    {"NAME": f"{_rules}.NumericPasswordValidator"},
    {"NAME": "accounts.signin.passwords.NotOfTheDeskValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "inbox"
ACCOUNT_ADAPTER = "accounts.signin.adapters.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "accounts.signin.passwords.LinkTokens"  # noqa: S105
ACCOUNT_RATE_LIMITS = {
    "login_failed": "10/m/ip,5/5m/key,20/h/key",  # Wrong codes and reauthentication too.
    "change_password": "5/m/user,20/h/user",
    "reset_password": "20/m/ip,3/m/key,10/h/key",
}
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if HTTPS else "http"
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
MFA_ADAPTER = "accounts.signin.adapters.TwoFactorAdapter"
MFA_TOTP_TOLERANCE = 1  # A code that is typed as it changes still works.
SOCIALACCOUNT_ADAPTER = "accounts.signin.adapters.OpenIDAdapter"

# REST

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.authentication.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.authentication.HasScope"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["infrastructure.api.bodies.BoundedJSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["infrastructure.api.lists.FilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "infrastructure.api.lists.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "infrastructure.api.schema.Schema",
    "EXCEPTION_HANDLER": "infrastructure.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Countersign",
    "VERSION": "1",
    "DESCRIPTION": "A call acts as its key's user, with the rights that they have on the pages.",
    "DEFAULT_GENERATOR_CLASS": "infrastructure.api.schema.Generator",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "ENUM_NAME_OVERRIDES": {
        "ActionStatus": "agent.models.Action.Status",
        "AlertStatus": "agent.models.Alert.Status",
        "InquiryStatus": "tickets.models.Inquiry.Status",
        "OrderStatus": "tickets.models.Order.Status",
        "ProposalStatus": "agent.models.Proposal.Status",
        "RunStatus": "agent.models.Run.Status",
        "TicketStatus": "tickets.models.Ticket.Status",
        "Delivery": "tickets.models.OutgoingMail.Status",
        "ContactKind": "tickets.models.Contact.Kind",
        "MessageKind": "tickets.models.Message.Kind",
        "TicketKind": "tickets.models.Ticket.Kind",
    },
}
