from typing import Any

from django.utils.translation import gettext_lazy as _
from pydantic import Field

from accounts.models import Desk
from agent.scope import Scope
from agent.tools.declaration import Arguments, Tier, tool
from tickets.knowledge import answers


class SearchKnowledge(Arguments):
    query: str = Field(description="A question or a few words, in the customer's language")


@tool(tier=Tier.READ, label=_("Search articles"))
def search_knowledge(scope: Scope, arguments: SearchKnowledge) -> dict[str, Any]:
    """Help articles on the shop's policies and products, best first. Cite one by its url."""
    # What the assistant reads, or anyone finds for an inquiry, may end up in a reply.
    only_public = scope.actor.is_assistant or scope.inquiry is not None
    hits = answers.search(arguments.query, only_public=only_public)
    address = Desk.objects.get().url if hits else ""
    return {
        "articles": [
            {
                "title": hit.article.title,
                "excerpt": hit.excerpt,
                "url": address + hit.article.cited_path,
                "answers": hit.answers,
            }
            for hit in hits
        ]
    }
