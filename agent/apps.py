from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class AgentConfig(AppConfig):
    name = "agent"

    def ready(self) -> None:
        from agent import customers, history, receivers, slots  # noqa: F401 - for their receivers.
        from agent.approvals import receivers as approval_receivers  # noqa: F401
        from agent.autopilot import history as autopilot_history  # noqa: F401
        from agent.custom import receivers as tool_receivers  # noqa: F401
        from agent.evaluation import history as evaluation_history  # noqa: F401
        from agent.evaluation.scoring import history as scoring_history  # noqa: F401
        from agent.mcp_client import history as mcp_history  # noqa: F401
        from agent.privacy import wording  # noqa: F401
        from agent.reports.summaries import triggers
        from agent.rights import defaults
        from agent.router import defaults as intents
        from agent.router import slots as router_slots  # noqa: F401
        from agent.webhooks import history as webhook_history  # noqa: F401
        from agent.webhooks import receivers as webhook_receivers  # noqa: F401
        from agent.whatif import history as what_if_history  # noqa: F401

        pre_migrate.connect(triggers.make_way, sender=self)
        post_migrate.connect(triggers.install, sender=self)
        post_migrate.connect(defaults.set_up, sender=self)
        post_migrate.connect(intents.set_up, sender=self)
