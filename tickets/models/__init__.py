from tickets.models.announcements import Addressee, Announcement
from tickets.models.articles import Article
from tickets.models.attachments import Attachment
from tickets.models.composer import Draft, Presence, SavedReply, Translation
from tickets.models.connections import Connection
from tickets.models.customers import Contact, Customer, CustomerNote
from tickets.models.imports import Import
from tickets.models.incoming import IncomingMail, Original
from tickets.models.inquiries import Inquiry, Message
from tickets.models.mail import OutgoingMail
from tickets.models.mailboxes import Mailbox
from tickets.models.notifications import Notification
from tickets.models.orders import Order, OrderLine, OrderSource, Payment, Shipment
from tickets.models.policy import Policy
from tickets.models.products import Product, Variant
from tickets.models.queues import SavedView, Tag
from tickets.models.ratings import Rating
from tickets.models.returns import Return, ReturnItem
from tickets.models.search import SearchEntry
from tickets.models.targets import Clock, Targets
from tickets.models.tickets import Ticket, TicketComment

__all__ = [
    "Addressee",
    "Announcement",
    "Article",
    "Attachment",
    "Clock",
    "Connection",
    "Contact",
    "Customer",
    "CustomerNote",
    "Draft",
    "Import",
    "IncomingMail",
    "Inquiry",
    "Mailbox",
    "Message",
    "Notification",
    "Order",
    "OrderLine",
    "OrderSource",
    "Original",
    "OutgoingMail",
    "Payment",
    "Policy",
    "Presence",
    "Product",
    "Rating",
    "Return",
    "ReturnItem",
    "SavedReply",
    "SavedView",
    "SearchEntry",
    "Shipment",
    "Tag",
    "Targets",
    "Ticket",
    "TicketComment",
    "Translation",
    "Variant",
]
