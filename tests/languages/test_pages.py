"""On a desk whose people and customers write only Chinese, any English is the interface's."""

import re
from html.parser import HTMLParser

from django.utils import translation

from accounts.models import Desk, User
from agent.tools import TOOLS, Tier
from agent.tools.forms import ToolForm
from tests.evaluation import samples
from tests.evaluation_pages.finished import finished
from tests.imports.files import orders
from tests.imports.test_pages import start, upload
from tests.intake.post import HELP, Post, letter
from tests.whatif import asking
from tickets.models import Mailbox, Policy

NAMES = re.compile(
    "Countersign|English|Markdown|OpenID Connect|Token|Cookie|Mac|Ctrl|Azure|OpenAI|Anthropic"
    "|Gemini|DeepSeek|Qwen|Ollama|Responses|Chat Completions|llama-server|--jinja"
    "|Excel|Shopify|WooCommerce|WebToffee|JSON Lines|Webhook|Web|OAuth|Authentication-Results"
    "|Google( Workspace| Cloud)?|Gmail|Microsoft|Entra|iCloud"
    "|Amazon|Brevo|Mailgun|Mailjet|Postmark|Resend|SendGrid|SparkPost"
    r"|pass\^[k1]"
    "|Inbound Parse|POST the raw, full MIME message|Include raw email content"
    # What the imported files hold, and the keys of order sources.
    r"|\b(number|status|currency|total|delivered|ledger|manual)\b"
)
# Addresses, codes such as refund_order and ORD1001, calls as a case has them, and abbreviations.
NOT_WORDS = re.compile(r"\w+_\w+\(.*?\)|[!-~]*\w[@_./\d][!-~]*\w|\{+\w+\}+|[A-Z]{2,}", re.ASCII)
READ_ALOUD = ("title", "placeholder", "aria-label", "alt", "hx-confirm")
# Each of these says something else, so one of its kind is not enough.
EACH_ITS_OWN = re.compile(
    r"/(imports|inquiries|quarantine|quality/evaluations|quality/what-if)/\d+/$|.*\?preset="
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.links, self.verbatim = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        is_meant = attrs.get("translate") == "no" or attrs.get("lang") == "en"
        if tag in ("code", "pre", "kbd", "textarea") or is_meant:
            self.verbatim.append(tag)
        self.texts += [attrs.get(name) or "" for name in READ_ALOUD]
        self.links += [attrs.get("hx-get") or "", attrs.get("href", "") if tag == "a" else ""]

    def handle_endtag(self, tag):
        if self.verbatim[-1:] == [tag]:
            self.verbatim.pop()

    def handle_data(self, data):
        if not self.verbatim:
            self.texts.append(data.strip())

    @property
    def english(self):
        def words(text):
            return re.search(r"[A-Za-z]{2,}", NOT_WORDS.sub(" ", NAMES.sub(" ", text)))

        return {text for text in self.texts if words(text)}


def walk(person):
    """One page of each kind that links and dialogs lead to."""
    pages, waiting = {}, ["/"]
    while waiting:
        url = waiting.pop(0)
        kind = url if EACH_ITS_OWN.match(url) else re.sub(r"\d+|\?.*|#.*", "", url)
        if kind not in pages:
            response = person.browser.get(url, follow=True)
            assert response.status_code in (200, 400), url  # A bulk action wants a selection.
            pages[kind] = Page(response.text if "html" in response["Content-Type"] else "")
            waiting += [link for link in pages[kind].links if re.match(r"/(?!api/)", link)]
    return pages


def receive_mail(desk):
    """Returns the pages of an inquiry by mail, and of what was set aside."""
    post = Post(desk, Mailbox.objects.create(address=HELP, is_watch_only=True))
    Mailbox.objects.create(address="sales@shop.example", fault="password")
    mail = letter("包裹到哪里了？", Subject="包裹", Cc="wang@example.org")
    mail.add_alternative('<p>包裹到哪里了？<img src="https://shop.example/a.png"></p>', "html")
    away = letter("休假中", Subject="休假", Auto_Submitted="auto-replied")
    held = [post.deliver(each).mail.get_absolute_url() for each in (b"", away)]
    return [f"/inquiries/{post.opens(mail).inquiry.pk}/", *held]


def import_files(person):
    """Returns the pages of an import that is done, ready, asking, unmapped and failed."""
    files = [orders(), orders({}, {"number": "A2", "total": "八十"}), orders(status="在路上")]
    jobs = [upload(person, text) for text in (*files, "甲,乙\n一,二\n", "\n")]
    start(person, jobs[0])
    return [job.get_absolute_url() for job in jobs]


def try_things_out(desk, person):
    """Returns the pages of an evaluation that a new policy has broken, and of a what-if."""
    order = samples.order(placed_at="9 days ago")
    order["lines"][0]["name"] = "水壶"
    turn = samples.turn(
        "订单 1001 收到就是坏的，我要退款",
        path="workflow",
        intent="refund",
        actions=[samples.REFUND],
    )
    end = {"orders": [{"number": "1001", "refunded": 80, "status": "delivered"}], "tickets": 0}
    cases = {"1": samples.case(turn, title="水壶坏了", language="zh", orders=[order], end=end)}
    finished({"1": "passed"}, cases)
    Policy.objects.update(photo_above=50, cancel_statuses=[])
    broken = samples.evaluate(desk, cases)
    what_if = asking.start(person, **{"orders-return_days": 5})
    desk.work()
    return [broken.get_absolute_url(), what_if.get_absolute_url()]


def test_no_page_has_english_left_on_it(desk, li):
    Desk.objects.update(name="小店")
    kettle = [{"sku": "KET", "name": "水壶", "quantity": 1, "unit_price": "80.00"}]
    first, second = desk.order(lines=kettle), desk.order(lines=kettle)
    li.approve(desk.receive(f"订单 {first} 收到就是坏的，我要退款").proposal)
    desk.receive("我要找人工客服")
    assert desk.receive(f"订单 {second} 收到就是坏的，我要退款").proposal.is_pending
    li.approve(li.ask("create_ticket", title="水壶漏水", description="多位客户反馈"))
    made = [*receive_mail(desk), *import_files(li), *try_things_out(desk, li)]
    User.objects.people().filter(name="").update(name="王明")

    pages = walk(li)

    assert len(pages) > 100
    assert pages.keys() >= {*made, "/messages//original/", "/settings/mail//", "/settings/export/"}
    left = {kind: page.english for kind, page in pages.items() if page.english}
    # A trace quotes tools' results and audit facts as they were recorded.
    assert {kind: texts for kind, texts in left.items() if not kind.startswith("/runs/")} == {}


def test_every_tools_form_is_in_chinese():
    with translation.override("zh-hans"):
        for tool in TOOLS.built_in.values():
            if tool.tier != Tier.READ and "items" not in tool.arguments.model_fields:
                assert Page(str(ToolForm(tool, {}, None, None, "call"))).english == set()
