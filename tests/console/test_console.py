"""The console in headless Chromium, against the real services."""

import shutil

import httpx
import pytest

from tesc.console.comparison import MAX_COMPARED_CHARS
from tesc.services import Services

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MESSAGES = "**/v1/messages"
WAIT_MS = 120_000  # the first coded message compiles its decoder


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with Services(state=tmp_path_factory.mktemp("state"), settings={"log_level": "warning"}) as services:
        yield services.urls["transmitter"]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=WAIT_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--no-proxy-server"])


@pytest.fixture
def page(browser, url):
    """The console after its first message. A script error, policy breach or outside request fails the test."""
    page = browser.new_page()
    page.set_default_timeout(WAIT_MS)
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    page.goto(url)
    expect(page.locator("#journey")).to_be_visible()
    settle(page)
    yield page
    page.close()
    assert not faults


def settle(page):
    expect(page.locator("section[aria-busy=true]")).to_have_count(0)


def send(page, text, question=None):
    """Send a text, and return the gateway's reply."""
    page.fill("#text", text)
    if question:
        page.fill("#question", question)
    with page.expect_response(MESSAGES) as reply:
        page.click("#send")
    settle(page)
    return reply.value.json()


def figure(page, panel, name):
    return page.locator(f"#{panel} .figures div", has=page.get_by_text(name, exact=True)).locator("dd")


def dots(page, kind):
    return page.locator(f".points.{kind}").first.get_attribute("d").count("M")


def test_the_page_follows_a_message(page):
    page.fill("#snr", "25")
    settle(page)
    text = "😀 We parked behind the town hall on Monday. The soup was awful and the waiter was rude."
    result = send(page, text)
    kept = [triplet for triplet in result["triplets"] if triplet["kept"]]
    assert 0 < len(kept) < len(result["triplets"])
    marked = " ".join(page.locator("mark").all_inner_texts()).split()
    assert set(marked) == {word for t in kept for start, end in t["spans"] for word in text[start:end].split()}
    assert page.locator(".edge .reason").all_inner_texts() == [
        f"{'kept' if triplet['kept'] else 'dropped'}: {triplet['reason']}" for triplet in result["triplets"]
    ]
    expect(page.locator(".graph path.kept")).to_have_count(len(kept))
    assert dots(page, "clean") == dots(page, "noisy") == result["symbols"]
    expect(figure(page, "outcome", "Answer")).to_have_text(result["answer"])
    expect(page.locator("#baseline .garbled")).to_contain_text(text)
    assert int(figure(page, "baseline", "Symbols").inner_text()) > 10 * result["symbols"]
    expect(page.locator("#recent tbody tr").first).to_contain_text("awgn, 25 dB")


def test_by_keyboard_noise_garbles_the_baseline_and_brings_retransmissions(page):
    reached = set()
    for _ in range(9):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.id"))
    assert reached == {"task", "example", "text", "send", "channel", "mode", "rounds", "reseed", "snr"}
    page.keyboard.press("Home")
    page.locator("#rounds").press("End")
    settle(page)
    expect(page.locator("#snr-shown")).to_have_text("−20 dB")
    expect(page.locator("#baseline")).to_contain_text("Arrived garbled")
    rounds = int(figure(page, "outcome", "Rounds").inner_text())
    expect(page.locator(".points.noisy")).to_have_count(rounds)


def test_markup_stays_text_all_the_way_to_the_receiver(page):
    text = '<img src=x onerror="document.title=1"> The <b>acting</b> is wonderful &amp; moving.'
    page.fill("#snr", "25")
    page.select_option("#mode", "coded")
    settle(page)
    result = send(page, text)
    expect(page.locator("#marked")).to_have_text(text)
    expect(page.locator("#baseline .garbled")).to_contain_text(text)
    expect(page.locator(".chips li")).to_have_count(len(result["received"]))
    assert page.locator("main img, #marked b").count() == 0


def test_a_slow_reply_never_overwrites_a_newer_one(page):
    held = []
    page.route(MESSAGES, lambda route: route.continue_() if held else held.append((route, route.fetch())))
    page.fill("#text", "The older text is dull.")
    page.click("#send")
    while not held:
        page.wait_for_timeout(20)
    expect(page.locator("#outcome")).to_have_attribute("aria-busy", "true")
    send(page, "The newer text is lovely.")
    route, response = held[0]
    route.fulfill(response=response)
    page.wait_for_timeout(200)
    expect(page.locator("#marked")).to_have_text("The newer text is lovely.")


def test_errors_are_shown_and_then_cleared(page):
    send(page, "?!")
    expect(page.get_by_role("alert")).to_contain_text("has no words")
    expect(page.locator("#journey")).to_be_hidden()
    page.route(MESSAGES, lambda route: route.abort(), times=1)
    page.click("#send")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    send(page, "A fine film.")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_refused_page_asks_for_the_token(page):
    def guard(route):
        allowed = route.request.headers.get("authorization") == "Bearer sesame"
        return route.continue_() if allowed else route.fulfill(status=401, json={})

    page.route("**/v1/**", guard)
    page.reload()
    page.fill("#token", "sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#journey")).to_be_visible()


def test_sweep_and_shipped_curves(page):
    page.click("#run-sweep")
    page.click("#sweep summary")
    expect(page.locator("#sweep tbody tr").last).to_contain_text("20 dB100%")
    expect(page.locator("#curves .legend li").first).to_contain_text("TESC")
    page.select_option("#channel", "rayleigh")
    expect(page.locator("#sweep .chart")).to_have_count(0)


def test_a_long_story_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.select_option("#task", "qa")
    page.fill("#snr", "25")
    settle(page)
    places = ["garden", "kitchen", "office", "hallway", "bedroom"]
    story = [f"{name} went to the {place}." for place in places * 10 for name in ("Mary", "John", "Sandra", "Daniel")]
    result = send(page, " ".join(story), "Where is John?")
    assert len(result["triplets"]) == 200
    expect(figure(page, "outcome", "Answer")).to_have_text("bedroom")
    expect(page.locator(".edge.kept")).to_have_count(sum(triplet["kept"] for triplet in result["triplets"]))
    page.locator("#graph button").press("Enter")
    expect(page.locator(".edge")).to_have_count(200)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_routes_refuse_what_they_should(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
        assert client.get("/console/static/comparison.py").status_code == 404
        for body, status in [
            ({"task": "sentiment", "text": "a" * (MAX_COMPARED_CHARS + 1)}, 413),
            ({"task": "nonesuch", "text": "Fine."}, 422),
            ({"task": "qa", "text": "Mary left."}, 422),
        ]:
            assert client.post("/v1/console/baseline", json=body).status_code == status
