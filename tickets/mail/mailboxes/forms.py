from copy import copy
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from tickets.mail.mailboxes import credentials, fields, imap
from tickets.mail.mailboxes.faults import CAUSES
from tickets.mail.mailboxes.presets import PRESETS
from tickets.mail.sending.addresses import AddressesField
from tickets.models import Mailbox

Receiving, Sending, Security = Mailbox.Receiving, Mailbox.Sending, Mailbox.Security

MOST_ALIASES = 50
GENERAL = ["address", "sender_name", "aliases", "team", "is_watch_only"]
IMAP = ["imap_host", "imap_port", "imap_security", "imap_username", "imap_folder", "takes_old_mail"]
OAUTH = ["oauth_tenant", "oauth_client_id"]
SMTP = ["smtp_host", "smtp_port", "smtp_security", "smtp_username"]
OTHERS = ["authserv_id", "sends_by", "is_in_eu", "signature", "sends_receipt"]


class MailboxForm(forms.ModelForm[Mailbox]):
    providers = " ".join(credentials.PROVIDERS)

    aliases = AddressesField(
        most=MOST_ALIASES,
        label=_("Aliases"),
        required=False,
        help_text=_(
            "Your groups and other addresses whose mail arrives here, with commas between."
        ),
    )
    imap_host = fields.HostField(label=_("IMAP server"))
    imap_port = fields.PortField()
    smtp_host = fields.HostField(label=_("SMTP server"))
    smtp_port = fields.PortField()
    authserv_id = fields.HostField(
        label=_("The server's name in Authentication-Results"),
        help_text=_(
            "The first word of the topmost such header in a mail that you have received, such as "
            "mx.example.com. Without it, no sender counts as verified."
        ),
    )
    oauth_tenant = forms.CharField(
        label=_("Directory (tenant) ID"),
        max_length=253,
        validators=[RegexValidator(r"^\w[\w.-]*\Z", _("Give the ID alone, or your domain."))],
    )
    oauth_client_id = forms.CharField(label=_("Client ID"), max_length=255)
    new_oauth_client_secret = fields.SecretField(label=_("Client secret"))
    new_imap_password = fields.SecretField(label=_("Password"), strip=False)
    new_smtp_password = fields.SecretField(label=_("SMTP password"), strip=False)
    new_api_key = fields.SecretField(label=_("API key"))

    class Meta:
        model = Mailbox
        fields = [*GENERAL, *IMAP, *OAUTH, *SMTP, *OTHERS]
        widgets = {"signature": forms.Textarea({"rows": 3})}
        labels = {
            "address": _("Address"),
            "sender_name": _("Sender's name"),
            "team": _("Team"),
            "is_watch_only": _("Watch only"),
            "imap_security": _("Encryption"),
            "imap_username": _("Username"),
            "imap_folder": _("Folder"),
            "takes_old_mail": _("Bring in the mail that is already there"),
            "sends_by": _("Send through"),
            "smtp_security": _("Encryption"),
            "smtp_username": _("SMTP username"),
            "is_in_eu": _("The account is in the EU region"),
            "signature": _("Signature"),
            "sends_receipt": _("Send a receipt"),
        }
        help_texts = {
            "address": _("Replies come from it."),
            "is_watch_only": _(
                "A safe trial: cards are drafted, and nothing is sent, executed or marked read."
            ),
            "imap_username": _("Leave this empty if it is the address."),
            "takes_old_mail": _("It is kept as history. Nothing answers it or marks it read."),
            "smtp_username": _("Leave this empty if it is the same."),
            "sends_receipt": _("Once for each new inquiry, with your opening hours."),
        }

    def __init__(self, data: Any, mailbox: Mailbox, preset: str) -> None:
        self.before, self.preset = copy(mailbox), PRESETS[preset]
        if not mailbox.pk or mailbox.preset != preset:
            mailbox.sends_by, mailbox.authserv_id = self.preset.sends_by, self.preset.authserv_id
        vars(mailbox).update(self.preset.servers)
        mailbox.preset, mailbox.receives_by = preset, self.preset.receives_by
        super().__init__(data, instance=mailbox)
        # Shown as empty, so that they go on following the address.
        if mailbox.smtp_username == (mailbox.imap_username or mailbox.address):
            self.initial["smtp_username"] = ""
        if mailbox.imap_username == mailbox.address:
            self.initial["imap_username"] = ""
        self._word_fields()
        for name in self._needless_fields():
            self.fields.pop(name, None)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"].lower()
        if Mailbox.objects.exclude(pk=self.instance.pk).filter(address=address).exists():
            raise forms.ValidationError(_("That address is connected already."))
        return address

    def clean(self) -> None:
        data = self.cleaned_data
        if "imap_username" in data:
            data["imap_username"] = data["imap_username"] or data.get("address", "")
        if "smtp_username" in data:
            usual = data.get("imap_username") or data.get("address", "")
            data["smtp_username"] = data["smtp_username"] or usual
        self._check_server("imap")
        if data.get("sends_by") == Sending.SMTP:
            self._check_server("smtp")

    def full_clean(self) -> None:
        """Secrets are settled last, by where the mailbox would now send them."""
        super().full_clean()
        if not self.is_bound:
            return
        typed = {name: self.cleaned_data.get(f"new_{name}", "") for name in credentials.GOES_TO}
        if not self.errors:
            for name, cause in credentials.settle(self.instance, self.before, typed).items():
                self.add_error(f"new_{name}", cause)
        for name in filter(typed.get, typed) if self.errors else ():
            self.add_error(f"new_{name}", _("Nothing was saved, so type this again."))

    def _check_server(self, protocol: str) -> None:
        host = self.cleaned_data.get(f"{protocol}_host")
        is_plain = self.cleaned_data.get(f"{protocol}_security") == Security.NONE
        if host == "":
            self.add_error(f"{protocol}_host", _("Give the server's name."))
        elif host and is_plain and not imap.is_loopback(host):
            self.add_error(f"{protocol}_security", CAUSES["not_loopback"])

    def _word_fields(self) -> None:
        ways = {way.value: way.label for way in Sending}
        del ways[Sending.SMTP if self.instance.uses_oauth else Sending.OAUTH]
        if not settings.SMTP:
            ways[Sending.OPERATOR] = _("Nothing yet")
        self.fields["sends_by"].choices = ways.items()  # type: ignore[attr-defined]
        self.fields["team"].empty_label = _("The default team")  # type: ignore[attr-defined]
        for name in ("sender_name", "imap_username", "imap_folder", "smtp_username"):
            self.fields[name].validators.append(fields.one_line_only)
        if self.instance.receives_by == Receiving.IMAP:
            self.fields["new_smtp_password"].help_text = _("Leave this empty if it is the same.")
        for name in credentials.GOES_TO:
            if getattr(self.before, name):
                self.fields[f"new_{name}"].help_text = _("Saved. Leave this empty to keep it.")

    def _needless_fields(self) -> list[str]:
        mailbox, needless = self.instance, [*self.preset.servers]
        if not mailbox.uses_imap:
            needless += IMAP
        if mailbox.receives_by != Receiving.IMAP:
            needless += ["new_imap_password"]
        if mailbox.uses_oauth:
            needless += ["new_smtp_password"]
        else:
            needless += [*OAUTH, "new_oauth_client_secret"]
        # Microsoft gives itself no name in that header.
        needless += [
            "authserv_id" if mailbox.receives_by == Receiving.MICROSOFT else "oauth_tenant"
        ]
        return needless
