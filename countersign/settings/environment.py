"""Reads and checks what the operator sets. Every variable is listed in docs/running.md."""

import os
import re
import secrets
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from infrastructure.money import is_currency


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def data_dir() -> Path:
    default = platformdirs.user_data_dir("countersign", appauthor=False)
    return Path(text("COUNTERSIGN_DATA_DIR", default)).expanduser().resolve()


def secret_key(folder: Path) -> str:
    """Make the data folder on first use, and its key too unless the operator gives one."""
    given = text("COUNTERSIGN_SECRET_KEY")
    if given and (len(given) < 50 or len(set(given)) < 5):
        raise ImproperlyConfigured("COUNTERSIGN_SECRET_KEY must be 50 or more random characters.")
    file = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if given:
            return _unless_another(given, file)
        with FileLock(folder / "secret_key.lock"):
            file.touch(mode=0o600)
            if not file.read_text():
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {folder} cannot be used: {error}") from error


def _unless_another(key: str, file: Path) -> str:
    if file.exists() and file.read_text().strip() not in ("", key):
        raise ImproperlyConfigured(
            f"COUNTERSIGN_SECRET_KEY is not the key in {file}, with which this desk's secrets "
            "are encrypted. Set it to that key, or remove the file if it was never the desk's."
        )
    return key


def url(name: str, *schemes: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        parts.port  # noqa: B018 - reading it checks it.
    except ValueError:
        # Its own message is left out, because it may quote a password.
        raise ImproperlyConfigured(f"{name} has a host or port that cannot be read.") from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {':// or '.join(schemes)}://")
    if not parts.hostname and name != "DATABASE_URL":  # Which may mean PostgreSQL's own socket.
        raise ImproperlyConfigured(f"{name} must name a host.")
    return parts


def hosts(name: str) -> list[str]:
    listed = text(name).lower().replace(",", " ").split()
    for each in listed:
        try:
            ip_network(each)
        except ValueError:
            if not re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", each):
                raise ImproperlyConfigured(
                    f"{name} takes names, addresses and networks such as 10.0.0.0/8, "
                    "with no scheme, port or wildcard."
                ) from None
    return listed


def currency() -> str:
    code = text("COUNTERSIGN_CURRENCY", "USD").upper()
    if not is_currency(code):
        raise ImproperlyConfigured(f"COUNTERSIGN_CURRENCY: {code} is not an ISO 4217 code.")
    return code


def choice(name: str, default: str, *others: str) -> str:
    value = text(name, default).lower()
    if value not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {default} or {' or '.join(others)}.")
    return value


def seconds(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) == 0:
        raise ImproperlyConfigured(f"{name} must be a whole number of seconds, not {value}.")
    return int(value)


def database(folder: Path) -> dict[str, Any]:
    if url("DATABASE_URL", "postgresql", "postgres"):
        config: dict[str, Any] = environ.Env.db_url_config(text("DATABASE_URL"))
        # Left to itself, the pool's pause between tries to reconnect doubles up to minutes.
        pool = {"min_size": 2, "max_size": 24, "timeout": 15, "reconnect_timeout": 15}
        config.setdefault("OPTIONS", {})["pool"] = pool
        config["OPTIONS"]["prepare_threshold"] = 0  # Reaches only what `statements` runs.
        return {**config, "ENGINE": "infrastructure.postgresql"}
    return {
        "ENGINE": "infrastructure.sqlite",
        "NAME": folder / "desk.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Deleted text is overwritten, or an erased customer would linger in the file.
            "init_command": "PRAGMA secure_delete=ON; PRAGMA journal_mode=WAL",
            # Writers queue at BEGIN; otherwise one that began by reading would just fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def storage() -> dict[str, Any]:
    name = "COUNTERSIGN_STORAGE_URL"
    if not (given := url(name, "https", "http")):
        return {"BACKEND": "infrastructure.files.Folder"}
    bucket, _, prefix = given.path.strip("/").partition("/")
    if not (given.username and given.password and bucket):
        raise ImproperlyConfigured(f"{name} must look like https://KEY_ID:SECRET@HOST/BUCKET")
    if not text("COUNTERSIGN_SECRET_KEY"):  # Each machine would make a key of its own.
        raise ImproperlyConfigured(f"{name} needs COUNTERSIGN_SECRET_KEY, the same everywhere.")
    return {
        "BACKEND": "infrastructure.bucket.Bucket",
        "OPTIONS": {
            "endpoint_url": f"{given.scheme}://{given.netloc.rpartition('@')[2]}",
            "access_key": unquote(given.username),
            "secret_key": unquote(given.password),
            "security_token": None,
            "session_profile": None,
            "bucket_name": bucket,
            "location": prefix,
            "region_name": parse_qs(given.query).get("region", ["us-east-1"])[0],
        },
    }


def smtp() -> dict[str, Any] | None:
    """Arguments for Django's SMTP backend, if mail is set up."""
    if not url("EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl"):
        return None
    if not text("COUNTERSIGN_FROM_EMAIL"):
        raise ImproperlyConfigured("EMAIL_URL needs COUNTERSIGN_FROM_EMAIL, the desk's address.")
    config = environ.Env.email_url_config(text("EMAIL_URL"))
    use_tls, use_ssl = config.get("EMAIL_USE_TLS", False), config.get("EMAIL_USE_SSL", False)
    return {
        "host": config["EMAIL_HOST"],
        "port": config["EMAIL_PORT"] or (465 if use_ssl else 587 if use_tls else 25),
        "username": config["EMAIL_HOST_USER"],
        "password": config["EMAIL_HOST_PASSWORD"],
        "use_tls": use_tls,
        "use_ssl": use_ssl,
        "timeout": 30,
    }
