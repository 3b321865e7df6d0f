import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pi_heif
import pillow_heif
import pytest
from PIL import Image

from vision.sources import Problem, SourceError, load_photo, photo
from vision.sources.photo import open_photo

RED, BLUE = (0, 0, 255), (255, 0, 0)


def red_then_blue():
    image = Image.new("RGB", (64, 32), "red")
    image.paste("blue", (32, 0, 64, 32))
    return image


def refusal(path):
    with pytest.raises(SourceError) as caught:
        load_photo(path)
    assert path.name in str(caught.value)
    assert "\n" not in str(caught.value)
    return caught.value.problem


@pytest.fixture(autouse=True)
def heif_writer():
    # pillow-heif writes the files; the decoder that users get reads them.
    pillow_heif.register_heif_opener()
    pi_heif.register_heif_opener()


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [("jpg", "RGB"), ("jpg", "CMYK"), ("png", "P"), ("png", "RGBA"), ("webp", "RGB"), ("heic", "RGB"), ("bmp", "RGB")],
)
def test_colours_come_out_as_bgr(tmp_path, suffix, mode):
    path = tmp_path / f"pişti masası.{suffix}"
    red_then_blue().convert(mode).save(path)
    picture = load_photo(path)
    assert (picture.shape, picture.dtype) == ((32, 64, 3), np.uint8)
    assert np.allclose([picture[16, 8], picture[16, 56]], [RED, BLUE], atol=8)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "tiff"])
def test_a_photo_taken_sideways_is_turned_once(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    red_then_blue().save(tmp_path / f"a.{suffix}", exif=exif.tobytes())
    picture = load_photo(tmp_path / f"a.{suffix}")
    assert picture.shape == (64, 32, 3)
    assert np.allclose([picture[8, 16], picture[56, 16]], [RED, BLUE], atol=8)


@pytest.mark.parametrize(
    ("stored", "level"),
    [
        (np.full((8, 8), 90, np.uint8), 90),
        (np.full((8, 8), 90 * 257, np.uint16), 90),
        (np.full((8, 8, 3), 90 * 257, np.uint16), 90),
        (np.zeros((8, 8, 4), np.uint8), 128),
    ],
    ids=["grey", "16-bit grey", "16-bit colour", "transparent"],
)
def test_levels(tmp_path, stored, level):
    cv2.imwrite(str(tmp_path / "a.png"), stored)
    assert load_photo(tmp_path / "a.png")[4, 4].tolist() == [level] * 3


@pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.png", "RGBA"), ("a.png", "P"), ("a.tif", "L")])
def test_a_huge_photo_is_shrunk_upright_and_says_by_how_much(tmp_path, monkeypatch, name, mode):
    monkeypatch.setattr("vision.sources.photo._MOST_PIXELS_KEPT", 100_000)
    image, turned = Image.new("RGB", (1000, 800), "white"), Image.Exif()
    image.paste("black", (0, 0, 500, 400))
    turned[0x0112] = 6
    image.convert(mode).save(tmp_path / name, exif=turned)
    picture, scale = open_photo(tmp_path / name)
    assert picture.shape == (334, 267, 3)
    assert scale == pytest.approx(1 / 3, abs=0.001)
    assert [picture[y, x].mean() < 20 for y in (50, 280) for x in (50, 220)] == [
        False,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("side", [12_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    path = tmp_path / "a.png"
    red_then_blue().save(path)
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    assert refusal(path) is Problem.TOO_LARGE


def test_too_many_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(photo, "MAX_PHOTO_BYTES", 100)
    red_then_blue().save(tmp_path / "a.jpg")
    assert refusal(tmp_path / "a.jpg") is Problem.TOO_LARGE


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_half_a_photo(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert refusal(path) is Problem.CUT_OFF


def test_things_that_are_not_photos(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "words.jpg").write_text("play: 9H 8H")
    assert refusal(tmp_path / "absent.jpg") is Problem.MISSING
    assert refusal(tmp_path / "empty.jpg") is Problem.EMPTY
    assert refusal(tmp_path / "words.jpg") is Problem.NOT_PHOTO
    assert refusal(tmp_path) is Problem.NOT_PHOTO


def test_importing_the_package_loads_no_photo_or_camera_library():
    heavy = {"PIL", "pi_heif", "cv2_enumerate_cameras"}
    script = f"import sys, vision.sources; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
