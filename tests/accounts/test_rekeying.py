import io

import pytest
from django.core.management import CommandError, call_command

from accounts.models import OpenIDProvider
from tests.accounts.signing_in import code_for, is_signed_in, turn_on_two_factor


@pytest.fixture
def reencrypt(monkeypatch, capsys):
    def reencrypt(old_key):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{old_key}\n"))
        call_command("reencrypt_secrets")
        return capsys.readouterr().out

    return reencrypt


def test_secrets_and_second_factors_outlive_the_key_and_sessions_do_not(
    sign_in, settings, reencrypt
):
    before, old = sign_in(), settings.SECRET_KEY
    secret = turn_on_two_factor(before)
    recovery = before.get("/account/two-factor/recovery/").context["unused_codes"][0]
    OpenIDProvider.objects.create(pk=1, name="Shop ID", secret="the client's secret")
    settings.SECRET_KEY = "another key"

    with pytest.raises(CommandError, match="opens none"):
        reencrypt("a mistyped key")
    assert reencrypt(old) == reencrypt(old)

    assert OpenIDProvider.objects.get().secret == "the client's secret"
    assert not is_signed_in(before)
    for code in (code_for(secret, steps_ahead=1), recovery):
        browser = sign_in()
        browser.post("/account/two-factor/code/", {"code": code})
        assert is_signed_in(browser)
    settings.SECRET_KEY = old
    assert OpenIDProvider.objects.get().secret == ""
