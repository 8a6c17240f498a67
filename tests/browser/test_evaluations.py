"""Real evaluations, through a real worker and its sandbox."""

from playwright.sync_api import expect

from tests.evaluation_pages.finished import case_text


def start(admin, note):
    admin.page.get_by_label("What changed").fill(note)
    admin.submit("Start")
    admin.sees("pass^2")


def test_an_admin_finds_what_a_new_policy_broke_and_scores_it(demo, command):
    admin, folder = demo("Admin"), command.folder / "data/demo/cases"
    folder.mkdir(exist_ok=True)
    (folder / "ours-kettle.toml").write_text(case_text("A broken kettle"))
    (folder / "ours-hard.toml").write_text(case_text("A hard one", needs_model="true"))
    admin.follow("Quality")
    admin.finds_it_accessible()
    admin.follow("New evaluation")
    form = admin.page.url
    admin.page.get_by_label("Only these cases").fill("ours-*")
    admin.sees("2 cases are chosen. No model is connected, so at least 1 case")
    admin.page.get_by_label("Repeats").fill("2")
    admin.finds_it_accessible()
    start(admin, "As it is")
    admin.sees("1 passed")
    admin.sees("1 not run")

    admin.follow("Settings")
    admin.follow("Order policy")
    admin.page.get_by_label("Ask for a photo of damage").fill("50")
    admin.press("Save")
    admin.sees("Saved")
    admin.page.goto(f"{form}?names=ours-*&repeats=2")
    start(admin, "Photos above 50")
    admin.sees("1 regression since evaluation 1: ours-kettle")
    admin.finds_it_accessible()
    admin.follow("Compare")
    expect(admin.page.get_by_role("insertion")).to_have_text("50")
    admin.sees("Ask for a photo of damage")
    admin.finds_it_accessible()
    admin.follow("Failed")
    admin.sees("It proposed no action")
    admin.finds_it_accessible()

    admin.follow("Scoring")
    admin.finds_it_accessible()
    admin.goes_by_keys("3", "4", "Enter")
    admin.sees("You marked “A broken kettle”: Wrong.")
    admin.goes_by_keys("z")
    admin.goes_by_keys("1", "c", *"Asks 1st", "Enter")
    admin.goes_by_keys("s")
    admin.sees("Go back to the 1 you skipped")
    admin.finds_it_accessible()
    admin.follow("See the scores")
    admin.sees("1 score disagrees with the automatic verdict.")
    expect(admin.page.get_by_role("row", name="Asks 1st")).to_contain_text("Right")
    admin.finds_it_accessible()
