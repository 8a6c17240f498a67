from django.urls import include, path

from accounts.signin import settings as sign_in
from accounts.views import keys, people, sessions, teams

urlpatterns = [
    path("account/", include("accounts.signin.urls")),
    path("me/sessions/", sessions.own, name="sessions"),
    path("settings/people/", people.people_list, name="people"),
    path("settings/people/<int:pk>/invite/", people.invite_again, name="invite_again"),
    path("settings/people/<int:pk>/reactivate/", people.reactivate, name="reactivate"),
    path("settings/people/<int:pk>/two-factor/", people.reset_two_factor, name="reset_two_factor"),
    path("settings/people/<int:pk>/sign-out/", sessions.end_all, name="end_sessions"),
    path("settings/keys/", keys.key_list, name="api_keys"),
    path("settings/keys/new/", keys.issue, name="issue_api_key"),
    path("settings/keys/<int:pk>/revoke/", keys.revoke, name="revoke_api_key"),
    path("settings/teams/", teams.team_list, name="teams"),
    path("settings/teams/new/", teams.edit, name="edit_team"),
    path("settings/teams/<int:pk>/", teams.edit, name="edit_team"),
    path("settings/sign-in/", sign_in.page, name="sign_in_settings"),
    path("settings/sign-in/two-factor/", sign_in.require_two_factor, name="require_two_factor"),
    path("settings/sign-in/remove/", sign_in.remove_provider, name="remove_provider"),
]
