"""What the operating system says about its cameras."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import cv2

from vision.sources.identity import Camera
from vision.sources.problems import Problem

# Each backend numbers the cameras its own way, so listing and opening must use the same one.
# OpenCV's headless wheel for Windows has DirectShow and no Media Foundation.
BACKEND = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
# macOS updates its list from the main thread's run loop, which a web server never runs.
NOTICES_NEW_CAMERAS = sys.platform != "darwin"

_DEVICE_FOLDER = Path("/dev")
_WINDOWS_CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"


def list_cameras() -> list[Camera]:
    """The cameras that are plugged in, without opening any. Empty if the system will not say."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        listed = enumerate_cameras(BACKEND)
    except Exception:
        return []
    return [
        Camera(
            found.index,
            found.name or f"Camera {found.index}",
            f"{found.vid:04x}-{found.pid:04x}" if found.vid and found.pid else "",
            _port(found.path or ""),
        )
        for found in sorted(listed, key=lambda found: found.index)
    ]


def _port(path: str) -> str:
    """Where it is plugged in. Linux's path is only its number, but that links to the socket."""
    if path.startswith("/dev/video"):
        return Path("/sys/class/video4linux", Path(path).name, "device").resolve().name
    return path


def request_camera_access(number: int) -> None:
    """Have macOS ask the user for the camera, which it does only on the main thread."""
    if sys.platform == "darwin":
        with suppress(cv2.error):
            cv2.VideoCapture(number, BACKEND).release()
        # From here on, capture threads just try, and succeed once the user has agreed.
        os.environ["OPENCV_AVFOUNDATION_SKIP_AUTH"] = "1"


def diagnose(number: int, platform: str = sys.platform) -> Problem:
    """The likeliest reason why a camera gives no pictures."""
    if platform == "linux":
        device = _DEVICE_FOLDER / f"video{number}"
        if not device.exists():
            return Problem.MISSING
        if not os.access(device, os.R_OK | os.W_OK):
            return Problem.NOT_PERMITTED
    if all(camera.number != number for camera in list_cameras()):
        return Problem.MISSING
    # macOS shares a camera between programs, so there it is never busy.
    return Problem.NOT_PERMITTED if platform == "darwin" or _windows_denies_cameras() else Problem.BUSY


def _windows_denies_cameras() -> bool:
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            for name in (_WINDOWS_CONSENT, _WINDOWS_CONSENT + r"\NonPackaged"):
                with suppress(OSError), winreg.OpenKey(root, name) as key:
                    if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                        return True
    return False
