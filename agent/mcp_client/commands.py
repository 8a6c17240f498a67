"""The operator's file of servers that run as commands. Nothing else can name a command."""

from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError

from infrastructure.refusals import Refusal

LONGEST_NAME = 60


class Command(BaseModel, coerce_numbers_to_str=True):
    command: str = ""
    """Empty in an entry with a URL, which other programs allow in this file."""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = ""
    disabled: bool = False


class File(BaseModel):
    servers: dict[str, Command] = Field(alias="mcpServers")


def path() -> Path:
    return Path(settings.MCP_SERVERS or settings.DATA_DIR / "mcp.json").expanduser().absolute()


def listed() -> dict[str, Command]:
    """Read afresh each time, so that an edit needs no restart."""
    try:
        servers = File.model_validate_json(path().read_text("utf-8-sig", "replace")).servers
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not settings.MCP_SERVERS:
            return {}
        raise _unreadable(str(error.strerror)) from None
    except ValidationError as error:
        first = error.errors()[0]  # Not the whole error, which quotes the file's secrets.
        raise _unreadable(f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()) from None
    if not all(0 < len(name) <= LONGEST_NAME and name.isprintable() for name in servers):
        raise _unreadable(_("A name must be one line of up to %s characters.") % LONGEST_NAME)
    return {name: each for name, each in servers.items() if each.command and not each.disabled}


def named(name: str) -> Command:
    if command := listed().get(name):
        return command
    raise Refusal("not_listed", _("The file of MCP servers no longer names “%s”.") % name)


def _unreadable(detail: str) -> Refusal:
    cause = _("The file of MCP servers, %(file)s, cannot be read: %(detail)s")
    return Refusal("bad_file", cause % {"file": path().name, "detail": detail})
