"""Everything under /api/v1/."""

from django.contrib.auth.decorators import login_not_required
from django.urls import path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from accounts.api import PersonViewSet, TeamViewSet
from agent.events.api import AlertViewSet
from agent.privacy.api import PrivacyViewSet
from agent.proposals.api import ActionViewSet, ProposalViewSet
from agent.runs.api import RunViewSet
from agent.ticketing.api import TicketViewSet
from agent.tools.api import ToolViewSet
from infrastructure.api.browser import api_browser
from tickets.attachments.api import AttachmentViewSet
from tickets.customers.api import CustomerViewSet
from tickets.history.api import AuditViewSet
from tickets.inquiries.api import InquiryViewSet
from tickets.inquiries.messages_api import MessageViewSet
from tickets.knowledge.api import ArticleViewSet
from tickets.orders.api import OrderViewSet
from tickets.orders.catalogue_api import ProductViewSet

router = SimpleRouter()
router.register("inquiries", InquiryViewSet)
router.register("messages", MessageViewSet)
router.register("attachments", AttachmentViewSet)
router.register("customers", CustomerViewSet)
router.register("customers", PrivacyViewSet, "privacy")
router.register("orders", OrderViewSet)
router.register("products", ProductViewSet)
router.register("tickets", TicketViewSet)
router.register("articles", ArticleViewSet)
router.register("proposals", ProposalViewSet)
router.register("actions", ActionViewSet)
router.register("runs", RunViewSet)
router.register("alerts", AlertViewSet, "alert")
router.register("tools", ToolViewSet, "tool")
router.register("teams", TeamViewSet)
router.register("people", PersonViewSet)
router.register("audit", AuditViewSet)

urlpatterns = [
    *router.urls,
    path("schema/", login_not_required(SpectacularAPIView.as_view()), name="api_schema"),
    path("docs/", api_browser, name="api_browser"),
]
