"""The page in Chromium. A test that takes `site` runs on the served page and on report.html."""

import csv
import re
from urllib.parse import quote

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from facetwatch.analysis import Analysis
from facetwatch.minutes import HOUR, MINUTE_MS, now_ms
from facetwatch.report import write_report
from facetwatch.store import Store
from facetwatch.store.findings import Checkpoint
from facetwatch_services.web import views
from scripts.servers import find_program
from tests.feeds import count, post, wave
from tests.report.scene import FORMULAS, INCIDENT, LONG_ID, MARKUP, ODD, SETTINGS, staged

VIEWS = {
    "Pipit": "Pipit has 1 open incident",
    "Pipit/incidents": "Incidents",
    f"Pipit/incidents/{INCIDENT.id}": "battery critical",
    "Pipit/features/wifi": "wifi",
    f"Pipit/terms/{quote(MARKUP, safe='')}": f"“{MARKUP}”",
    "Pipit/keywords": "4 keywords",
    quote(ODD.name, safe=""): ODD.name,
}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = find_program("chromium", "chromium-browser", "google-chrome", install="apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a breach of the page's policy, or a request to anywhere else."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        elsewhere = re.compile(r"^(?!http://127\.0\.0\.1:|file:.*/report\.html)")
        page.route(elsewhere, lambda route: (faults.append(route.request.url), route.abort()))
        yield page
    assert faults == []


@pytest.fixture(scope="module", params=["served", "report"])
def site(request, scene, served, tmp_path_factory):
    if request.param == "served":
        return f"{served}/"
    write_report(scene, path := tmp_path_factory.mktemp("out") / "report.html")
    return path.as_uri()


def each_view(page, site):
    for address, title in VIEWS.items():
        page.goto(f"{site}#/{address}")
        expect(page.locator("h1")).to_have_text(title)
        yield address


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def exported(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Export {name} as CSV").click()
    with download.value.path().open(encoding="utf-8", newline="") as file:
        assert file.read(1) == "\ufeff"
        return list(csv.DictReader(file))


def test_the_first_screen_leads_from_what_is_wrong_to_the_posts(page, site):
    page.goto(site)
    expect(page.locator("article.incident")).to_be_in_viewport(ratio=1)
    expect(page.locator("tbody tr").first).to_have_text(re.compile(r"battery incident.*update.*▲.*%"))

    page.locator("article.incident h2 a").click()
    expect(card(page, "Posts")).to_contain_text("20 of 60 posts")
    expect(page.locator(".posts mark")).to_have_text(["battery"] * 20)
    expect(page.locator("figcaption")).to_contain_text("Expected")
    card(page, "What people say").get_by_role("link", name="update").click()
    expect(page.locator(".posts li").first.locator("mark")).to_have_text(["battery", "update"])
    page.get_by_role("link", name="Show more").click()
    expect(page.locator(".posts li")).to_have_count(60)

    page.get_by_role("link", name="Keywords").click()
    expect(card(page, "What changed, and why")).to_contain_text("It was pinned.")


def test_search_range_and_product_are_controls_and_back_undoes_them(page, site):
    page.goto(f"{site}#/Pipit/terms/Batteries?range=all")
    expect(card(page, "Posts")).to_contain_text("of 118 posts")
    page.get_by_label("Time range").select_option("Last hour")
    expect(card(page, "Posts")).to_contain_text("of 60 posts")
    page.get_by_label("Search a term").fill("great screen")
    page.keyboard.press("Enter")
    expect(page.locator(".posts mark")).to_have_text(["great screen"] * 6)
    page.get_by_label("Product").select_option(ODD.name)
    expect(page.locator("tbody th a")).to_have_text(["hinge"])
    page.go_back()
    expect(page.locator("h1")).to_have_text("“great screen”")

    page.goto(f"{site}#/Pipit/incidents/gone")
    expect(page.locator("main")).to_contain_text("no such incident")


def test_the_keyboard_reaches_a_feature_a_bar_and_its_posts(page, site):
    page.goto(f"{site}#/Pipit?range=6h")
    expect(page.locator("h1")).to_be_visible()
    for key in ["Tab", "Enter", "Tab"]:
        page.keyboard.press(key)
    expect(page.locator("article.incident h2 a")).to_be_focused()
    page.keyboard.type("/battery\n")
    expect(page.locator("h1")).to_have_text("battery")
    for key in ["Tab", "Tab", "Tab", "End"]:
        page.keyboard.press(key)
    expect(page.locator("figcaption")).to_contain_text(re.compile(r"^5 posts of \d, 5 complaints, 0\.\d expected"))
    page.keyboard.press("Enter")
    expect(page.locator(".posts li")).to_have_count(5)
    expect(page.locator("#chart")).to_be_focused()


def test_users_text_stays_text_and_every_view_fits_a_phone(page, site):
    page.set_viewport_size({"width": 320, "height": 640})
    quoting = set()
    for address in each_view(page, site):
        assert page.evaluate("document.documentElement.scrollWidth") == 320, address
        assert page.locator("#planted, img, i, a[href^=javascript]").count() == 0, address
        if MARKUP in page.locator("main").text_content():
            quoting.add(address)
    assert quoting == set(list(VIEWS)[:5])


def test_a_term_of_an_incident_has_its_expected_level_though_it_is_no_feature(page, site):
    page.goto(site)
    page.locator("article.incident").get_by_role("link", name="died").click()
    expect(page.locator("h1")).to_have_text("“died”")
    expect(page.locator("figcaption")).to_contain_text("Expected")


def test_marks_are_in_place_after_an_emoji(page, site):
    page.goto(f"{site}#/Pipit/features/face unlock")
    expect(page.locator(".posts mark")).to_have_text("face unlock")
    expect(page.locator(".posts .other")).to_have_text("WiFi")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_both_colour_schemes(page, served, scheme):
    """WCAG 2's contrast of 4.5, for each piece of text against what is behind it."""
    colours = """() => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      function paint(colour) {
        pen.fillStyle = colour;
        pen.fillRect(0, 0, 1, 1);
        return [...pen.getImageData(0, 0, 1, 1).data];
      }
      function behind(at) {
        if (at.parentElement) behind(at.parentElement);
        return paint(getComputedStyle(at).backgroundColor);
      }
      const hasText = (at) => at.checkVisibility() && [...at.childNodes].some((node) => node.data?.trim());
      return [...document.querySelectorAll("body *")].filter(hasText)
        .map((at) => [at.textContent, behind(at), paint(getComputedStyle(at).color)]);
    }"""

    def luminance(colour):
        linear = [part / 3294.6 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    page.emulate_media(color_scheme=scheme)
    for _ in each_view(page, f"{served}/"):
        for text, paper, ink in page.evaluate(colours):
            low, high = sorted([luminance(paper), luminance(ink)])
            assert (high + 0.05) / (low + 0.05) >= 4.5, text
        assert (luminance(paper) < 0.1) == (scheme == "dark")


def test_exports_are_whole_and_safe_in_a_spreadsheet(page, site):
    page.goto(f"{site}#/Pipit/features/wifi?range=all")
    odd, *formulas = exported(page, "posts")
    assert (odd["id"], odd["text"][:1], odd["fields"]) == (f"'{LONG_ID}", "😀", f"firmware {MARKUP}")
    safe = [*(f"'{text}" for text in FORMULAS[:4]), 'wifi, "slow";\'=4+4']
    assert [row["text"] for row in formulas] == [f"{text} Pipit" for text in safe]

    page.goto(f"{site}#/Pipit?range=all")
    assert {row["term"]: row["posts"] for row in exported(page, "features")}["battery"] == "118"
    page.goto(f"{site}#/Pipit/incidents")
    assert [row["id"] for row in exported(page, "incidents")] == [INCIDENT.id]
    page.goto(f"{site}#/Pipit/keywords")
    assert len(exported(page, "keywords")) == 4


@pytest.mark.parametrize(
    "posts", [[], [{"text": "Pipit wifi"}], [post(0, "Pipit wifi")]], ids=["none", "undated", "one"]
)
def test_every_view_of_a_report_with_next_to_nothing_in_it_says_so(page, posts, tmp_path):
    write_report(staged(posts, []), path := tmp_path / "report.html")
    titles = {
        "": "Pipit",
        "incidents": "Incidents",
        "features/wifi": "wifi",
        "terms/a": "“a”",
        "keywords": "4 keywords",
    }
    for view, title in titles.items():
        page.goto(f"{path.as_uri()}#/Pipit/{view}")
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator(".notice")).to_be_visible()
        expect(page.locator("main")).not_to_contain_text(re.compile("NaN|undefined|null|Infinity"))


def test_a_mangled_address_breaks_nothing(page, site):
    mangled = ["%", "Pipit/features/%E0%A4", "Pipit/terms/__proto__", "Pipit/terms/!!!", "Pipit/incidents/constructor"]
    options = [
        "range=constructor",
        "order=__proto__",
        "start=x&end=y",
        "from=2&to=3",
        "shown=-1e9",
        "also=(",
        "range=1y",
    ]
    for address in [*mangled, *(f"Pipit/{view}?{each}" for view in ["", "features/wifi"] for each in options)]:
        page.goto(f"{site}#/Pipit/keywords")
        expect(page.locator("h1")).to_have_text("4 keywords")
        page.goto(f"{site}#/{address}")
        expect(page.locator("h1")).not_to_have_text("4 keywords")


def test_an_open_page_follows_the_service_from_empty_to_stale_to_gone(page, serving, monkeypatch):
    monkeypatch.setattr(views, "LONGEST_S", 0)
    store, notices = Store.in_memory(), page.get_by_role("status")

    def analyst_ran(minutes_ago):
        with store.keys.atomically({}) as step:
            store.findings("Pipit").save_checkpoint(step, Checkpoint(checked_ms=now_ms() - minutes_ago * MINUTE_MS))

    def refreshes_to(notice, title):
        page.clock.fast_forward(5000)
        expect(notices).to_have_text(re.compile(notice))
        expect(page.locator("h1")).to_have_text(title)

    page.clock.install()
    page.clock.pause_at(now_ms() / 1000 + HOUR)
    with serving(Analysis(SETTINGS, store)) as url:
        page.goto(url)
        expect(notices).to_contain_text("No posts yet")
        count(store, wave(0, HOUR, "Pipit wifi", 10), SETTINGS)
        refreshes_to("^Warming up", "Pipit")
        analyst_ran(0)
        refreshes_to("^$", "Pipit has no open incidents")
        analyst_ran(11)
        refreshes_to("^Stale", "Pipit")
    refreshes_to("^Waiting. The server is not answering. What is shown is from", "Pipit")
    expect(page.locator("tbody th a")).to_have_text(["wifi"])


def test_a_browser_gives_the_token_as_a_password(browser, scene, serving):
    login = {"username": "anyone", "password": "secret"}
    with serving(scene, token="secret") as url, browser.new_context(http_credentials=login) as context:
        (page := context.new_page()).goto(url)
        expect(page.locator("h1")).to_have_text("Pipit has 1 open incident")


def test_an_incident_told_in_several_words_shows_the_posts_of_each(page, serving, tmp_path):
    analysis = staged(incidents=[replace(INCIDENT, wordings={"screen": 0.1})])
    write_report(analysis, report := tmp_path / "report.html")
    with serving(analysis) as url:
        for site in (f"{url}/", report.as_uri()):
            page.goto(f"{site}#/Pipit/incidents/{INCIDENT.id}")
            expect(card(page, "Posts with “battery” or “screen”")).to_be_visible()
            assert len(exported(page, "posts")) == 60 + 6
