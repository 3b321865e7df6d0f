"""Firefox and WebKit, through their own WebDriver programs. Playwright drives only builds of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver

from tests.support.browser import LAPTOP


def _need(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


@contextmanager
def firefox():
    """Its camera shows a test pattern, and asks for no permission."""
    options = webdriver.FirefoxOptions()
    options.binary_location, options.accept_insecure_certs = _need("firefox-esr", "firefox"), True
    for argument in ("--headless", f"--width={LAPTOP['width']}", f"--height={LAPTOP['height']}"):
        options.add_argument(argument)
    for preference in ("media.navigator.streams.fake", "media.navigator.permission.disabled"):
        options.set_preference(preference, True)
    with webdriver.Firefox(options, webdriver.FirefoxService(_need("geckodriver"))) as driver:
        yield driver


@contextmanager
def _screen():
    size = f"{LAPTOP['width']}x{LAPTOP['height']}x24"
    command = [_need("Xvfb"), "-displayfd", "1", "-screen", "0", size]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit():
    """WebKitGTK, which shares Safari's engine."""
    options = webdriver.WebKitGTKOptions()
    options.binary_location = _need("MiniBrowser", *map(str, Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.accept_insecure_certs = True
    options.add_argument("--automation")
    with _screen() as display:
        # Drawing in software is much cheaper without the compositor.
        settings = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(_need("WebKitWebDriver"), env=settings)
        with webdriver.WebKitGTK(options, service) as driver:
            driver.set_window_size(**LAPTOP)
            yield driver
