from django.urls import include, path
from django.views.generic import TemplateView

from tickets.attachments.views import download
from tickets.exporting.views import export_page

urlpatterns = [
    path("", include("tickets.composer.urls")),
    path("", include("tickets.connections.urls")),
    path("", include("tickets.customers.urls")),
    path("", include("tickets.history.urls")),
    path("", include("tickets.imports.urls")),
    path("", include("tickets.inquiries.urls")),
    path("", include("tickets.knowledge.urls")),
    path("", include("tickets.mail.originals.urls")),
    path("", include("tickets.mail.mailboxes.urls")),
    path("", include("tickets.mail.urls")),
    path("", include("tickets.mail.intake.urls")),
    path("", include("tickets.notifications.urls")),
    path("", include("tickets.orders.urls")),
    path("", include("tickets.portal.urls")),
    path("", include("tickets.queues.urls")),
    path("", include("tickets.search.urls")),
    path("", include("tickets.targets.urls")),
    path("", include("tickets.ticketing.urls")),
    path("attachments/<int:pk>/", download, name="attachment"),
    path("settings/export/", export_page, name="export"),
    path("shortcuts/", TemplateView.as_view(template_name="shortcuts.html"), name="shortcuts"),
]
