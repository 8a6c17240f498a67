from tickets.history.sentences import connections, imports, mailboxes, people, work  # noqa: F401
