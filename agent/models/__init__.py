from agent.models.actions import Action, Reservation
from agent.models.approvals import ApprovalSettings, Escalation
from agent.models.autopilot import AutopilotRule
from agent.models.evaluations import Attempt, Evaluation
from agent.models.events import Alert, Schedule
from agent.models.high_risk import Grant, RiskReview
from agent.models.mcp import McpOffer, McpServer
from agent.models.memory import Case, Lesson
from agent.models.outside import OutsideCall
from agent.models.privacy import Cleanup, Retention
from agent.models.proposals import Proposal
from agent.models.providers import Provider, Spending
from agent.models.records import RunRecord
from agent.models.replay import SharedText
from agent.models.replies import ReplyTemplate
from agent.models.routing import Example, Intent, Routing, Rule
from agent.models.runs import Run, Step
from agent.models.scores import Score
from agent.models.settings import AssistantSettings
from agent.models.status import Watch, Worker
from agent.models.summaries import Contribution, Recount, Summary, SummaryState
from agent.models.tools import CustomTool
from agent.models.truth import ReplyCheck
from agent.models.webhooks import WebhookDelivery, WebhookEndpoint
from agent.models.what_ifs import Rerun, WhatIf

__all__ = [
    "Action",
    "Alert",
    "ApprovalSettings",
    "AssistantSettings",
    "Attempt",
    "AutopilotRule",
    "Case",
    "Cleanup",
    "Contribution",
    "CustomTool",
    "Escalation",
    "Evaluation",
    "Example",
    "Grant",
    "Intent",
    "Lesson",
    "McpOffer",
    "McpServer",
    "OutsideCall",
    "Proposal",
    "Provider",
    "Recount",
    "ReplyCheck",
    "ReplyTemplate",
    "Rerun",
    "Reservation",
    "Retention",
    "RiskReview",
    "Routing",
    "Rule",
    "Run",
    "RunRecord",
    "Schedule",
    "Score",
    "SharedText",
    "Spending",
    "Step",
    "Summary",
    "SummaryState",
    "Watch",
    "WebhookDelivery",
    "WebhookEndpoint",
    "WhatIf",
    "Worker",
]
