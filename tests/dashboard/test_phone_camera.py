"""The camera page in a Chromium whose camera shows a test pattern."""

import pytest
from playwright.sync_api import expect

from pisti.application import close_application, open_application
from pisti.camera_status import CameraState
from tests.dashboard.rigging import FAMILY
from tests.support.browser import eventually, tap
from tests.support.phone import WiFi, open_camera_page, phone_browser, use_second_loopback
from vision.sources import Problem
from vision.sources.phone import INBOX, PHONE, PhoneSource

pytestmark = pytest.mark.browser

# Few frames and a small picture keep these tests cheap. The page notes what it had asked for.
_MODEST_CAMERA = """
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = ({ video }) => {
    window.wishes = video;
    return open({ video: { width: 320, height: 180, frameRate: 4 } });
  };
  window.locks = [];
  navigator.wakeLock.request = async () => {
    const lock = { released: false, release: () => (lock.released = true) };
    return locks.push(lock), lock;
  };
"""
# What a phone does to a page when it is locked.
_LOCK = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
  if (hidden) document.querySelector("video").srcObject.getTracks()[0].stop(), locks.at(-1).release();
}"""
# A link of so many bytes a second, on which a picture weighs 30 kB at quality 0.3 and 90 kB at 0.8.
_SIMULATE = """async (speeds) => {
  const pace = new (await import("./assets/sender/pace.js")).Pace();
  let now = 0;
  return speeds.map((speed) => {
    const levels = [];
    for (let end = now + 120000, journey = 0; now < end; ) {
      const { quality, rate } = pace.level;
      const pictures = Math.max(1, (Math.min(journey, 500) * rate) / 1000);
      journey = 15 + (1000 * pictures * (120000 * quality - 6000)) / speed;
      pace.note(journey, (now += Math.max(journey, 1000 / rate)));
      levels.push({ quality, rate, journey });
    }
    const median = (name) => levels.map((level) => level[name]).sort((a, b) => a - b)[levels.length >> 1];
    return { quality: median("quality"), rate: median("rate"), journey: median("journey") };
  });
}"""


@pytest.fixture(scope="module")
def phones(browser):
    with phone_browser(browser) as opened:
        yield opened


@pytest.fixture
def link(port, home, monkeypatch):
    use_second_loopback(monkeypatch)
    home.phones.allow(True)
    return eventually(lambda: home.phones.reach.links)[0].camera


@pytest.fixture
def scan(phones, link):
    pages, faults = [], []

    def scan(link=link, **options):
        pages.append(open_camera_page(phones, link, script=_MODEST_CAMERA, **options))
        pages[-1].on("pageerror", lambda error: faults.append(error))
        return pages[-1]

    yield scan
    for page in pages:
        page.context.close()
    INBOX.leave(INBOX.sender)
    assert faults == []


def _expect(page, name):
    expect(page.get_by_test_id(name)).to_be_visible()


def test_a_phone_becomes_the_camera_and_comes_back_after_a_lock_and_a_restart(scan, home):
    phone = scan()
    expect(phone.get_by_test_id("reading")).to_have_text("Connected. Start the game on the computer.")
    _expect(phone, "advice")
    assert phone.evaluate("[wishes.facingMode.ideal, wishes.height.ideal, locks.length]") == ["environment", 720, 1]

    home.cameras.start_game(FAMILY)
    phone.evaluate(_LOCK, True)
    eventually(lambda: home.table.snapshot().camera.problem == Problem.PHONE_HIDDEN)
    _expect(phone, "interrupted")
    phone.evaluate(_LOCK, False)
    eventually(lambda: home.table.snapshot().camera.problem is None)
    assert phone.evaluate("locks.at(-1).released") is False

    home.phones.allowed = False
    _expect(phone, "out-of-touch")
    close_application()
    again = open_application()
    again.table.resume()
    eventually(lambda: again.table.snapshot().camera.state is CameraState.SEARCHING)
    _expect(phone, "reading")

    again.phones.make_new_codes()
    _expect(phone, "old-code")
    assert phone.evaluate("document.querySelector('video').srcObject") is None


def test_a_second_phone_is_told_that_the_place_is_taken_until_the_first_leaves(scan, monkeypatch):
    monkeypatch.setattr("vision.sources.phone.PLACE_KEPT_SECONDS", 3600)
    first = scan()
    _expect(first, "reading")
    second = scan(locale="tr-TR")
    _expect(second, "taken")
    expect(second.get_by_test_id("taken")).to_contain_text("Başka bir cihaz zaten kamera")
    first.goto(f"{first.url}status")
    eventually(lambda: INBOX.sender is None)
    second.get_by_test_id("taken").get_by_test_id("try-again").click()
    _expect(second, "reading")


def test_a_cut_leaves_a_gap_and_no_backlog_and_never_undoes_the_hosts_choice(scan, link, home):
    with WiFi(link) as wifi:
        phone = scan(wifi.link)
        _expect(phone, "reading")
        home.cameras.choose(None)
        with PhoneSource() as source:
            wifi.cut(600)
            _expect(phone, "out-of-touch")
            taken = phone.evaluate("document.querySelector('video').srcObject.getTracks()[0].stats.totalFrames")
            phone.wait_for_function(
                f"document.querySelector('video').srcObject.getTracks()[0].stats.totalFrames > {taken + 8}"
            )
            with phone.expect_request("**/pictures?*") as request:
                wifi.cut(0)
            assert request.value.url.count("time=") <= 3
            _expect(phone, "unused")
            assert source.read(30) and home.cameras.source is None
        tap(phone, "use")
        eventually(lambda: home.cameras.source == PHONE)


def test_a_refused_camera_says_how_to_allow_it_and_a_slow_link_costs_quality_first(scan):
    phone = scan(allowed=False)
    _expect(phone, "denied")
    fast, slow, very_slow, recovered = phone.evaluate(_SIMULATE, [5e6, 625e3, 250e3, 5e6])
    assert (fast["quality"], fast["rate"]) == (recovered["quality"], recovered["rate"]) == (0.8, 15)
    assert slow["quality"] <= 0.4 and slow["rate"] == 15
    assert very_slow["quality"] == 0.3 and 5 <= very_slow["rate"] <= 10
    assert max(slow["journey"], very_slow["journey"]) < 200


def test_the_computers_own_browser_needs_no_switch_and_no_certificate(phones, port, home):
    context = phones.new_context(permissions=["camera"])
    context.add_init_script(_MODEST_CAMERA)
    laptop = context.new_page()
    laptop.goto(f"http://127.0.0.1:{port}/#camera", timeout=120_000)
    with context.expect_page(timeout=120_000) as opened:
        laptop.get_by_test_id("browser-camera").first.click(timeout=120_000)
    _expect(opened.value, "reading")
    _expect(laptop, "phone-connected")
    assert (home.cameras.source, home.phones.allowed) == (PHONE, False)
    context.close()
    INBOX.leave(INBOX.sender)
