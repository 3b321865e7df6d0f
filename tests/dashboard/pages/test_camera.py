import cv2
import pytest
from playwright.sync_api import expect

from tests.dashboard.rigging import STATIC, expect_cards
from tests.support.browser import PHONE, expect_camera, expect_totals, tap
from tests.support.faults import fail_writes
from tests.support.mjpeg import MjpegServer
from tests.support.pictures import table_with
from vision.sources import Camera

pytestmark = pytest.mark.browser


def _mirrored_card():
    picture = cv2.copyMakeBorder(table_with("4S", 100, size=(252, 400)), 0, 0, 150, 150, cv2.BORDER_REPLICATE)
    return [cv2.subtract(cv2.flip(picture, 1), (shade,) * 3) for shade in (0, 3)]


def test_a_lost_camera_is_obvious_on_every_page_and_comes_back(visit, camera):
    page = visit(PHONE)
    camera.sees("^9D 9H / AS AC /")
    expect_totals(page, 12, 0)
    camera.stream.stall()
    for button in ("go-board", "go-history", "go-board"):
        tap(page, button)
        expect_camera(page, "lost")
    expect(page.get_by_test_id("camera-state")).to_contain_text("Check the camera’s cable or Wi-Fi")
    expect(page.get_by_test_id("camera-state")).to_be_in_viewport(ratio=1)
    camera.stream.resume()
    expect_camera(page, "searching")
    expect_totals(page, 12, 0)


def test_a_lost_camera_offers_another_or_tapping_and_the_score_stays(visit, camera):
    page = visit()
    camera.sees("^9D 9H / AS AC /")
    expect_totals(page, 12, 0)
    camera.stream.stall()
    tap(page, "another-camera")
    expect(page.get_by_test_id("page-camera")).to_be_visible()
    tap(page, "go-on-tapping", "go-board")
    expect_camera(page, "none")
    expect_totals(page, 12, 0)


def test_an_error_in_the_tracker_is_shown_and_the_camera_goes_on(visit, camera):
    page = visit()
    camera.report(ZeroDivisionError("no light"))
    expect(page.get_by_test_id("camera-state")).to_contain_text("ZeroDivisionError: no light")
    camera.sees("^9D")
    expect_cards(page, "last-play", "9D")


def test_a_disk_that_cannot_be_written_gives_a_warning_and_scoring_goes_on(visit, home, camera):
    page = visit()
    fail_writes(home.table, True)
    camera.sees("^9D 9H / AS AC /")
    expect(page.get_by_test_id("trouble")).to_contain_text("not being saved")
    expect_totals(page, 12, 0)
    fail_writes(home.table, False)
    expect(page.get_by_test_id("trouble")).to_have_count(0)


def test_a_phone_is_checked_with_a_card_and_its_password_is_never_shown(visit, home):
    page = visit()
    tap(page, "set-up-camera")
    page.get_by_test_id("address").fill("my phone")
    tap(page, "connect")
    expect(page.get_by_test_id("banner-toast")).to_contain_text("not a camera’s address")
    expect(page.get_by_test_id("address")).to_have_value("my phone")
    with MjpegServer(_mirrored_card(), fps=5, loop=True, login=("me", "hunter2")) as phone:
        page.get_by_test_id("address").fill(phone.url)
        tap(page, "connect")
        expect(page.get_by_test_id("camera-state")).to_contain_text("refused the password")
        expect(page.get_by_test_id("address")).to_have_value(phone.url)
        page.get_by_test_id("address").fill(phone.url_with_login)
        tap(page, "connect")
        expect(page.get_by_test_id("advice").locator("[data-card='4S']")).to_be_visible()
        expect(page.get_by_test_id("address")).to_have_value("")
        assert "hunter2" not in page.content()
        expect(page.get_by_test_id("flip-noticed")).to_be_visible()
        expect(page.get_by_test_id("rehearsal")).to_have_attribute("data-step", "play")
        page.get_by_test_id("flip").select_option("never")
        expect(page.get_by_test_id("advice")).not_to_have_attribute("data-advice", "good")

        picture = page.get_by_test_id("whole-picture")
        box = picture.bounding_box()
        start, end = ({"x": box["width"] * share, "y": box["height"] * share} for share in (0.25, 0.75))
        picture.drag_to(picture, source_position=start, target_position=end)
        expect(page.get_by_test_id("zone-auto")).to_be_visible()
        tap(page, "camera-done")
        expect(page.get_by_test_id("chosen-camera")).to_have_text(phone.url.replace("://", "://***@"))
        tap(page, "start")
        expect_totals(page, 0, 0)
        assert home.table.snapshot().zone == pytest.approx((0.25, 0.25, 0.5, 0.5), abs=0.01)


def test_a_webcam_is_chosen_by_its_name(visit, home, monkeypatch):
    for module in ("pisti.camera.sources", "pisti.live.cameras", "dashboard.pages.camera"):
        monkeypatch.setattr(f"{module}.list_cameras", lambda: [Camera(0, "Built in"), Camera(2, "Lamp <cam>")])
    opened = []
    monkeypatch.setattr(home.table, "use_source", opened.append)
    page = visit()
    expect(page.get_by_test_id("chosen-camera")).to_have_text("Built in")
    tap(page, "set-up-camera")
    page.get_by_text("Lamp <cam>").click()
    expect(page.get_by_test_id("chosen-camera")).to_have_text("Lamp <cam>")
    assert opened == ["camera:Built in", "camera:Lamp %3Ccam%3E"]


def test_an_uploaded_video_is_watched_and_a_wrong_file_is_refused(visit, home, tmp_path):
    video = tmp_path / "film.avi"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 10, (160, 120))
    for picture in STATIC * 3:
        writer.write(picture)
    writer.release()
    page = visit()
    tap(page, "set-up-camera")
    page.get_by_test_id("upload").set_input_files({"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"notes"})
    expect(page.get_by_test_id("message")).to_contain_text("not a video")
    tap(page, "close")
    upload = {"name": "pişti gecesi.avi", "mimeType": "video/avi", "buffer": video.read_bytes()}
    page.get_by_test_id("upload").set_input_files(upload)
    expect(page.get_by_test_id("chosen-camera")).to_have_text("video-pişti-gecesi.avi")
    tap(page, "camera-done", "start")
    expect_camera(page, "ended")
    assert [path.name for path in home.table.store.folder.glob("videos/*/*")] == ["video-pişti-gecesi.avi"]


def test_the_demo_button_plays_the_film(visit, home):
    page = visit()
    tap(page, "demo")
    expect(page.get_by_test_id("side-name")).to_have_text(["Ayşe&Cem", "Burak&Deniz"])
    assert home.table.snapshot().demo
