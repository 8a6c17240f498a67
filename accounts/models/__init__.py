from accounts.models.audit import AuditEntry, AuditSeal
from accounts.models.calls import KeptCall
from accounts.models.desk import Desk, Team
from accounts.models.keys import ApiKey, Resource
from accounts.models.openid import OpenIDProvider
from accounts.models.roles import Ability, Ceiling, Role, ToolRight
from accounts.models.sessions import Session
from accounts.models.users import User

__all__ = [
    "Ability",
    "ApiKey",
    "AuditEntry",
    "AuditSeal",
    "Ceiling",
    "Desk",
    "KeptCall",
    "OpenIDProvider",
    "Resource",
    "Role",
    "Session",
    "Team",
    "ToolRight",
    "User",
]
