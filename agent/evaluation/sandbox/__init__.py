"""A desk to try things on: another process, with a copy of the settings and an empty database.

    with sandbox.opened(sandbox.Overrides(model="other"), Budget(cost, tokens), is_wanted) as box:
        outcome = box.run(some_function, {"any": "JSON"})

It is told of no database, broker, mail server, webhook, shop or outside tool, so it reaches none.
"""

from agent.evaluation.sandbox.budget import Budget, Capped
from agent.evaluation.sandbox.copying import Overrides
from agent.evaluation.sandbox.process import Cancelled, Died, Outcome, Sandbox, opened

__all__ = ["Budget", "Cancelled", "Capped", "Died", "Outcome", "Overrides", "Sandbox", "opened"]
