from agent.status import machinery, mail, queues, records, services
from agent.status.readings import Reading


def read() -> list[Reading]:
    """Every part, with causes before their effects."""
    return [
        *machinery.read(),
        queues.read(),
        mail.mailboxes(),
        mail.outbox(),
        services.model(),
        services.webhooks(),
        records.audit_log(),
        records.backups(),
    ]
