"""The dashboard of a real runner, in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from explainer import explain
from explainer.runner import Cron
from tests.runner.processes import FAR_OFF, job, write_app
from tests.runner.servers import eventually

MARKUP = '<img src=x onerror="alert(1)">&"'


def test_signing_in_and_pressing_every_button(nodes, receiver, page, location):
    jobs = [job("sync", f"{receiver.url}/services/jobs/a", "*/35 * 1 7 *")]
    app = write_app(nodes.folder / "shop", jobs, secret="hush")
    runner = nodes.run(app, "--prefix", "/ops", "--database", location)
    with Cron(location) as cron:
        cron.schedule(MARKUP, FAR_OFF, f"{receiver.url}/{MARKUP}", {MARKUP: MARKUP})
        page.goto(f"http://{runner.address}/ops")
        for token in ("wrong", runner.token):
            page.get_by_label("Token").fill(token)
            page.get_by_role("button", name="Sign in").click()

        sync = page.get_by_role("article").filter(has_text="shop/sync")
        expect(sync).to_contain_text(cron.job("sync").description)
        warning = explain("*/35 * 1 7 *").warnings[0]
        expect(sync).to_contain_text(warning.message)
        with page.expect_popup() as manual:
            sync.get_by_role("link", name=warning.code).click()
        expect(manual.value.locator(":target")).to_contain_text(warning.code)
        manual.value.close()
        sync.get_by_role("button", name="Pause").click()
        expect(sync).to_contain_text("Paused")
        for button in ("Resume", "Run now"):
            with page.expect_navigation():
                sync.get_by_role("button", name=button).click()
        eventually(lambda: [run.state for run in cron.history("sync")] == ["succeeded"])
        expect(sync.get_by_role("img", name="Succeeded · Started by hand")).to_be_visible()
        assert "hush" not in page.content()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert Axe().run(page).violations_count == 0

        page.get_by_role("link", name=f"shop/{MARKUP}").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(f"shop/{MARKUP}")
        assert page.locator("img").count() == 0
        page.get_by_text("Remove", exact=True).click()
        page.get_by_role("button", name="Yes, remove this job").click()
        expect(page.get_by_role("article")).to_have_count(1)

        sync.get_by_role("link", name="*/35 * 1 7 *").click()
        expect(page.locator("body")).to_contain_text(cron.job("sync").description)
    assert page.url.startswith(f"http://{runner.address}/ops/explainer/")


def test_adding_and_editing_a_job_and_keeping_ones_place(nodes, receiver, page):
    runner = nodes.run(
        write_app(nodes.folder / "shop", [job(f"j{n}", receiver.url) for n in range(20)])
    )
    page.goto(f"http://{runner.address}/")
    page.get_by_label("Token").fill(runner.token)
    page.get_by_role("button", name="Sign in").click()

    pause = page.get_by_role("button", name="Pause").nth(12)
    pause.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    with page.expect_navigation():
        pause.click()
    assert page.evaluate("scrollY") == top > 0

    page.get_by_role("link", name="Add a job").click()
    page.wait_for_load_state()
    page.get_by_label("Job name").fill("j1")
    page.get_by_label("URL", exact=True).fill(f"{receiver.url}/?key=hush")
    page.get_by_label("params").fill('{"dsn": "hush", "id": 1}')
    for text, shown in (("0 25 * * *", "out of range"), ("0 9 * * 1", "9:00 AM")):
        page.get_by_label("Cron expression").fill(text)
        expect(page.locator("#preview")).to_contain_text(shown)
    expect(page.locator("#preview li")).to_have_count(5)
    assert Axe().run(page).violations_count == 0
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("already exists")
    page.get_by_label("Job name").fill("mine")
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Edit").click()
    assert "hush" not in page.content()
    page.get_by_label("params").fill('{"dsn": "hush", "id": 2}')
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Reveal values").click()
    expect(page.locator("main")).to_contain_text('{"dsn": "hush", "id": 2}')
    expect(page.locator("main")).to_contain_text("/?key=hush")
