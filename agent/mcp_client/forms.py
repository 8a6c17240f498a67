import re
from typing import Any

from django import forms
from django.utils.safestring import mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from agent.custom import schemas
from agent.custom.forms import SecretHeadersField, TermsForm
from agent.models import CustomTool, McpOffer, McpServer
from infrastructure import outbound
from infrastructure.text import one_line

LONGEST_NAME, LONGEST_LABEL, LONGEST_DESCRIPTION = 64, 80, 2000


class ServerForm(forms.ModelForm[McpServer]):
    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        validators=[outbound.validate_url],
        widget=forms.URLInput({"autocomplete": "off", "placeholder": "https://example.com/mcp"}),
        help_text=_("Its streamable HTTP endpoint. It is not shown again, as it may hold a key."),
    )
    secret_headers = SecretHeadersField(
        help_text=mark_safe(  # noqa: S308 - fixed text
            _("One on each line, such as <code>Authorization: Bearer …</code>.")
        )
    )

    class Meta:
        model = McpServer
        fields = ["name"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.url:
            url = self.fields["url"]
            url.required, url.widget.attrs["placeholder"] = False, self.instance.host
            url.help_text = _("Leave it empty to keep it. A new address turns every tool off.")
            self.fields["secret_headers"].help_text = _(
                "Leave them empty to keep them. If you give an address, give these again too."
            )

    def server(self) -> McpServer:
        url, headers = self.cleaned_data["url"], self.cleaned_data["secret_headers"]
        # Kept headers never follow an address, or editing would be a way to read them.
        if url or headers:
            self.instance.url, self.instance.secret_headers = url or self.instance.url, headers
        return self.instance


class ApprovalForm(TermsForm):
    version = forms.CharField(widget=forms.HiddenInput)

    class Meta(TermsForm.Meta):
        fields = [name for name in TermsForm.Meta.fields if name != "is_on"]

    def __init__(self, offer: McpOffer, data: Any) -> None:
        """Raises a Refusal if the tool's schema cannot be used."""
        tool = CustomTool.objects.filter(offer=offer).first() or _suggested(offer)
        tool.schema = schemas.usable(offer.parts["inputSchema"], drop_slow_patterns=True)
        tool.description = one_line(offer.parts.get("description", ""))[:LONGEST_DESCRIPTION]
        super().__init__(data, instance=tool, initial={"version": offer.version})

    def show_again_for(self, offer: McpOffer) -> None:
        """Keep what was typed, beside the version that the page now shows."""
        self.data = {**dict(self.data.items()), "version": offer.version}


def _suggested(offer: McpOffer) -> CustomTool:
    words = re.findall("[a-z0-9]+", f"{offer.server.name} {offer.name}".lower())
    label = capfirst(re.sub("[_-]+", " ", offer.name))
    name = "_".join(words)[:LONGEST_NAME]
    return CustomTool(kind=CustomTool.Kind.MCP, name=name, label=label[:LONGEST_LABEL])
