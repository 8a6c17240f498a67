"""Django's `{% translate %}`, but a fixed text is worked out once for each language."""

from django import template
from django.template.base import Node, Parser, Token
from django.template.context import Context
from django.templatetags.i18n import TranslateNode, do_translate
from django.utils.translation import get_language

register = template.Library()


@register.tag
def translate(parser: Parser, token: Token) -> Node:
    node = do_translate(parser, token)
    _name, text, *options = token.split_contents()
    is_fixed = text[0] in "'\"" and not (options or node.filter_expression.filters)
    return _Fixed(node) if is_fixed else node


class _Fixed(Node):
    def __init__(self, node: TranslateNode) -> None:
        self.node = node
        self.known: dict[tuple[str | None, bool], str] = {}

    def render(self, context: Context) -> str:
        key = (get_language(), context.autoescape)
        if key not in self.known:
            self.known[key] = self.node.render(context)
        return self.known[key]
