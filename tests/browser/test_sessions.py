def test_a_person_signs_their_other_browser_out(demo):
    here, there = demo("Agent"), demo("Agent")
    here.page.goto(here.page.url.partition("/inbox")[0] + "/me/")
    here.follow("Show browsers")
    here.sees("This browser")
    here.finds_it_accessible()

    here.press("Sign out everywhere else")

    here.sees("Signed out there.")
    there.page.wait_for_url("**/demo/**")
