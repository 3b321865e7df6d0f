"""The camera page in a Chromium whose camera shows a test pattern."""

import itertools

import numpy as np
import pytest
from playwright.sync_api import expect

from engine.cards import TEN_OF_DIAMONDS
from pisti.camera.status import CameraState
from pisti.live.demo import DEMO_FILM
from pisti.server.application import close_application, open_application
from pisti.server.rights import Role
from tests.dashboard.dialogs.test_questions import _round_with_an_unread_ten
from tests.dashboard.http import phone_scripts as scripts
from tests.dashboard.rigging import FAMILY
from tests.support.browser import eventually, expect_totals, tap
from tests.support.games import points
from tests.support.phone import WiFi, open_camera_page, phone_browser, use_second_loopback
from tests.support.pressing import Presser
from vision.sources import Problem
from vision.sources.phone import INBOX, PHONE, Inbox, PhoneSource, PlaceTaken, Shot

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def phones(browser):
    with phone_browser(browser) as opened:
        yield opened


@pytest.fixture
def link(port, home, monkeypatch):
    use_second_loopback(monkeypatch)
    home.phones.allow(True)
    return eventually(lambda: home.phones.reach.links)[0].of(Role.CAMERA)


@pytest.fixture
def scan(phones, link):
    pages, faults = [], []

    def scan(link=link, script="", **options):
        pages.append(open_camera_page(phones, link, script=scripts.MODEST_CAMERA + script, **options))
        pages[-1].on("pageerror", lambda error: faults.append(error))
        return pages[-1]

    yield scan
    for page in pages:
        page.context.close()
    INBOX.leave(INBOX.sender)
    assert faults == []


def _expect(page, name):
    expect(page.get_by_test_id(name)).to_be_visible()


def test_a_phone_becomes_the_camera_and_comes_back_after_a_lock_and_a_restart(scan, home, monkeypatch):
    phone = scan()
    expect(phone.get_by_test_id("reading")).to_have_text("Connected. Start the game on the computer.")
    _expect(phone, "advice")
    assert phone.evaluate("[wishes.facingMode.ideal, wishes.height.ideal, locks.length]") == ["environment", 720, 1]

    home.cameras.start_game(FAMILY)
    phone.evaluate(scripts.LOCK, True)
    eventually(lambda: home.table.snapshot().camera.problem == Problem.PHONE_HIDDEN)
    _expect(phone, "interrupted")
    phone.evaluate(scripts.LOCK, False)
    eventually(lambda: home.table.snapshot().camera.problem is None)
    assert phone.evaluate("locks.at(-1).released") is False

    with monkeypatch.context() as until_told:
        until_told.setattr("pisti.server.network._TELLING_SECONDS", 600)
        home.phones.allowed = False
        _expect(phone, "switched-off")
    eventually(lambda: not home.phones.reach.links)
    assert phone.get_by_test_id("switched-off").is_visible()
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


def test_a_cut_leaves_no_backlog_and_never_undoes_the_hosts_choice(scan, link, home):
    with WiFi(link) as wifi:
        phone = scan(wifi.link)
        _expect(phone, "reading")
        home.cameras.choose(None)
        with PhoneSource() as source:
            wifi.cut(600)
            _expect(phone, "out-of-touch")
            phone.wait_for_function("document.querySelector('video').srcObject.getTracks()[0].stats.totalFrames > 40")
            with phone.expect_request("**/pictures?*") as request:
                wifi.cut(0)
            assert request.value.url.count("time=") <= 7
            _expect(phone, "unused")
            assert source.read(30) and home.cameras.source is None
        tap(phone, "use")
        eventually(lambda: home.cameras.source == PHONE)


def test_a_reload_or_another_language_leaves_the_hosts_choice_and_a_new_scan_does_not(scan, home, monkeypatch):
    monkeypatch.setattr("vision.sources.phone.PLACE_KEPT_SECONDS", 0)
    phone = scan()
    _expect(phone, "reading")
    home.table.start_game(FAMILY)
    home.cameras.choose(str(DEMO_FILM))
    home.table.camera.pause(True)
    for load_again in (phone.reload, phone.get_by_text("Türkçe").click):
        load_again()
        for _ in range(2):
            phone.wait_for_event("response", lambda response: "/pictures?" in response.url)
        _expect(phone, "unused")
        assert home.table.camera.source == str(DEMO_FILM)
    phone.close()
    _expect(scan(), "reading")
    assert home.table.camera.source == PHONE


def test_a_refused_camera_says_how_to_allow_it(scan):
    phone = scan(allowed=False)
    _expect(phone, "denied")
    phone.context.grant_permissions(["camera"])
    phone.get_by_test_id("denied").get_by_test_id("try-again").click()
    _expect(phone, "reading")


def _expect_lens(phone, number):
    _expect(phone, "reading")
    phone.wait_for_function("(label) => window.lens === label", arg=f"camera2 {number}, facing back")


def test_android_opens_its_main_lens_in_focus_and_remembers_another(scan, monkeypatch):
    monkeypatch.setattr("vision.sources.phone.PLACE_KEPT_SECONDS", 0)
    phone = scan(script=scripts.ANDROID_LENSES)
    _expect_lens(phone, 0)
    assert phone.evaluate("focusing") == "continuous"
    tap(phone, "another-lens")
    _expect(phone, "no-camera")
    tap(phone, "another-lens")
    _expect_lens(phone, 2)
    assert phone.evaluate("focusing") is None
    phone.reload()
    _expect_lens(phone, 2)


def test_a_camera_that_slows_down_asks_for_light_on_both_screens_and_not_for_wifi(scan, visit, home):
    phone = scan(script=scripts.COUNTED_FRAMES)
    _expect(phone, "reading")
    home.cameras.start_game(FAMILY)
    strip = visit().get_by_test_id("camera-state")
    phone.evaluate(scripts.SLOW_LINK)
    _expect(phone, "slow")
    expect(phone.get_by_test_id("dim")).to_be_hidden()

    phone.evaluate("cameraRate = 8")
    _expect(phone, "dim")
    expect(phone.get_by_test_id("slow")).to_be_hidden()
    expect(strip).to_contain_text("Put more light on the table")
    phone.evaluate("cameraRate = 30")
    expect(phone.get_by_test_id("dim")).to_be_hidden()
    expect(strip).not_to_contain_text("light")


def test_the_cameras_rate_is_measured_without_chromes_count_and_ignores_hiccups(scan):
    phone = scan(script=scripts.NO_FRAME_COUNT)
    _expect(phone, "dim")
    runs = [[10, 10, 10], [14, 15, 14], [30, 5, 5, 30, 5], [9, 0, 0, 0], [8, 8, 8, 30], [8, 8, 8, 30, 30, 30]]
    assert phone.evaluate(scripts.JUDGE_RATES, runs) == [True, False, False, False, True, False]


def test_a_forgotten_certificate_is_mended_by_reload(scan, monkeypatch):
    monkeypatch.setattr("vision.sources.phone.PLACE_KEPT_SECONDS", 0)
    phone = scan()
    _expect(phone, "reading")
    # All that a page learns of it, until it is loaded again.
    phone.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('Failed to fetch')); }")
    _expect(phone, "out-of-touch")
    expect(phone.get_by_test_id("out-of-touch")).to_contain_text("Once a week Chrome forgets")
    expect(phone.get_by_test_id("out-of-touch")).to_contain_text("switched off there, or the Wi-Fi")
    tap(phone, "reload")
    _expect(phone, "reading")


def test_a_slow_link_costs_quality_before_frames_and_builds_no_backlog(scan, link):
    fast, slow, very_slow, recovered = scan(f"{link}status").evaluate(scripts.SIMULATE, [5e6, 625e3, 200e3, 5e6])
    assert min(fast["quality"], recovered["quality"]) > 0.75 and slow["quality"] < 0.45 and very_slow["quality"] < 0.31
    assert min(fast["rate"], slow["rate"], recovered["rate"]) > 14.5 and 5 < very_slow["rate"] < 7
    assert [minute["warns"] for minute in (fast, slow, very_slow, recovered)] == [False, False, True, False]
    assert slow["delay"] < 300 and very_slow["delay"] < 800


def test_only_changed_tiles_travel_and_the_picture_comes_out_whole(scan, link):
    shots, inbox, pictures = scan(f"{link}status").evaluate(scripts.ENCODE), Inbox(itertools.count().__next__), []
    with PhoneSource(inbox) as source:
        for number, shot in enumerate(shots):
            inbox.receive("phone", [Shot(number, bytes(shot["jpeg"]), shot["tiles"])])
            pictures.append(source.read(0).picture.astype(int))
    table = np.full((430, 700, 3), 0x50)
    table[290:, 600:] = 0xF0
    assert np.mean(np.abs(pictures[1] - table) > 20) < 0.001
    assert max(shot["tiles"].count("1") for shot in shots[1:]) <= 8
    assert np.abs(pictures[-1][:160, :160] - 0x56).max() <= 2


def test_the_computers_own_browser_needs_no_switch_and_no_certificate(phones, port, home):
    context = phones.new_context(permissions=["camera"])
    context.add_init_script(scripts.MODEST_CAMERA)
    laptop = context.new_page()
    laptop.goto(f"http://127.0.0.1:{port}/#camera", timeout=120_000)
    with context.expect_page(timeout=120_000) as opened:
        laptop.get_by_test_id("browser-camera").first.click(timeout=120_000)
    _expect(opened.value, "reading")
    _expect(laptop, "phone-connected")
    assert (home.cameras.source, home.phones.allowed) == (PHONE, False)
    context.close()
    INBOX.leave(INBOX.sender)


def test_the_phone_asks_sounds_and_settles_and_hides_a_score_that_may_be_old(scan, camera):
    phone = scan(
        script=scripts.COUNTED_NOTES + "sessionStorage.setItem(`wants the table ${location.pathname}`, false);"
    )
    played, evidence = _round_with_an_unread_ten()
    expect_totals(phone, 0, 0)
    tap(phone, "allow-sound")
    camera.report(evidence)
    expect(phone.get_by_test_id("call")).to_contain_text("Don’t shuffle yet")
    question = phone.get_by_test_id("question")
    expect(question).to_be_in_viewport(ratio=1)
    assert phone.evaluate("notes") > 0
    question.get_by_text("Ayşe & Cem" if played.heaps[0].holds(TEN_OF_DIAMONDS) else "Burak & Deniz").dblclick()
    expect(phone.get_by_test_id("call")).to_contain_text("Settled")
    expect_totals(phone, *points(played))
    phone.route("**/screen", lambda route: route.abort())
    _expect(phone, "offline")
    expect(phone.get_by_test_id("total").first).to_be_hidden()


def test_a_pause_stops_the_camera_and_the_sending_and_is_never_a_lost_camera(scan, home, monkeypatch):
    monkeypatch.setattr("vision.sources.phone.PLACE_KEPT_SECONDS", 2)
    phone = scan()
    _expect(phone, "reading")
    home.cameras.start_game(FAMILY)
    home.phones.trust_camera(True)
    tap(phone, "pause")
    _expect(phone, "paused")
    assert phone.evaluate("[document.querySelector('video').srcObject, locks.at(-1).released]") == [None, False]
    eventually(lambda: not INBOX.is_sending)
    with pytest.raises(PlaceTaken):
        INBOX.receive("second", [])
    problems = {home.table.snapshot().camera.problem}
    tap(phone, "pause")
    eventually(lambda: problems.add(home.table.snapshot().camera.problem) or INBOX.is_sending)
    _expect(phone, "reading")
    assert problems == {None}


def test_the_rear_camera_dims_until_the_battery_is_low_and_the_front_one_is_sent_unmirrored_either_way_up(scan, home):
    phone = scan(script=scripts.PAINTED_CAMERA + scripts.COUNTED_FRAMES)
    _expect(phone, "reading")
    home.cameras.start_game(FAMILY)
    expect_totals(phone, 0, 0)
    eventually(lambda: home.table.snapshot().camera.state is not CameraState.CONNECTING)
    tap(phone, "dim-screen")
    _expect(phone, "veil")
    phone.evaluate("battery.level = 0.15")
    _expect(phone, "low-battery")
    expect(phone.get_by_test_id("veil")).to_be_hidden()
    television = Presser(home, Role.GUEST, at="tv")
    eventually(lambda: television.draw().find("low-battery"))

    tap(phone, "use-front")
    phone.wait_for_function("wishes.facingMode.ideal === 'user'")
    _expect(phone, "use-rear")
    expect(phone.get_by_test_id("dim-screen")).to_be_hidden()
    phone.evaluate("turn()")
    with PhoneSource() as source:
        eventually(lambda: (frame := source.read()) and frame.picture.shape[:2] == (320, 160))
        picture = source.read(30).picture
    assert picture[:, :70].mean() > 200 and picture[:, 90:].mean() < 50
