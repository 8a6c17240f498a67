from django.template import engines
from django.utils import translation


def test_one_template_follows_the_language_and_its_variables():
    page = engines["django"].from_string(
        '{% translate "Inbox" %} {% translate word %} {% translate "Inbox" as kept %}{{ kept }}'
    )

    for _again in range(2):
        with translation.override("en"):
            assert page.render({"word": "<b>"}) == "Inbox &lt;b&gt; Inbox"
        with translation.override("zh-hans"):
            assert page.render({"word": "Inbox"}) == "收件箱 收件箱 收件箱"
