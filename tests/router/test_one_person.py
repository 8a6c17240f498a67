from django.urls import reverse
from django.utils.html import strip_tags

from agent.models import Intent, Rule


def test_routing_speaks_of_teams_only_once_there_is_a_colleague(desk):
    inquiry, intent = desk.receive("Hello", route="none").inquiry, Intent.objects.first()
    rule = Rule(name="Trade", phrases="wholesale", team=inquiry.team)
    urls = [reverse(name) for name in ("routing", "new_rule", "new_intent")]
    urls += [
        reverse("edit_intent", args=[intent.pk]),
        reverse("correct_routing", args=[inquiry.pk]),
    ]

    def speak_of_teams():
        pages = [desk.admin.sees(url) for url in urls]
        pages.append(desk.admin.clicks(urls[1], {"name": "Idle", "phrases": "hello"}).text)
        return {"team" in strip_tags(page).lower() for page in pages}

    assert speak_of_teams() == {False}
    rule.save()
    form = desk.admin.sees(reverse("edit_rule", args=[rule.pk]))
    assert f'type="hidden" name="team" value="{rule.team_id}"' in form

    desk.hire("agent")
    assert speak_of_teams() == {True}
