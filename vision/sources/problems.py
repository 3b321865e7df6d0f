"""What can go wrong with a source of pictures."""

from enum import StrEnum, auto

from vision.sources.redaction import redact


class Problem(StrEnum):
    MISSING = auto()
    BUSY = auto()
    NOT_PERMITTED = auto()
    UNPLUGGED = auto()
    NOT_LISTED = auto()
    FROZEN = auto()
    STILL = auto()
    STALLED = auto()
    UNREACHABLE = auto()
    WRONG_PASSWORD = auto()
    BAD_ADDRESS = auto()
    NOT_VIDEO = auto()
    NOT_PHOTO = auto()
    EMPTY = auto()
    TOO_LARGE = auto()
    CUT_OFF = auto()
    PHONE_ABSENT = auto()
    PHONE_HIDDEN = auto()

    @property
    def advice(self) -> str:
        """The cause and what to do about it, in one English line."""
        return _ADVICE[self]


_ADVICE = {
    Problem.MISSING: "No such camera was found. Plug it in, or choose another.",
    Problem.BUSY: "The camera is busy. Close the other program or browser tab that is showing it.",
    Problem.NOT_PERMITTED: "This program may not use the camera. Allow it in the system's privacy settings.",
    Problem.UNPLUGGED: "The camera was unplugged. Plug it in again.",
    Problem.NOT_LISTED: "The camera is not there. Plug it in, then start Pişti again: a Mac lists cameras only then.",
    Problem.FROZEN: "The picture has stopped changing. Uncover the camera, or restart it.",
    Problem.STILL: "The picture is not changing. If cards are being played, it has frozen: restart the camera.",
    Problem.STALLED: "The camera is sending no pictures. Check its cable or its Wi-Fi, and that it is awake.",
    Problem.UNREACHABLE: "Nothing answers at this address. Start the camera app, on the same network as this computer.",
    Problem.WRONG_PASSWORD: "The camera refused the login. Put the right user name and password in its address.",
    Problem.BAD_ADDRESS: "This is not a camera's address. Use one like http://192.168.1.5:8080/video or rtsp://...",
    Problem.NOT_VIDEO: "There is no MJPEG or RTSP video at this address. The right one often ends in /video.",
    Problem.NOT_PHOTO: "This is not a photo. Use a JPEG, PNG, WebP or HEIC file.",
    Problem.EMPTY: "The file is empty. Copy it again.",
    Problem.TOO_LARGE: "The pictures are too large. Choose a lower resolution.",
    Problem.CUT_OFF: "The video is cut off part-way. Only the part that is there was read.",
    Problem.PHONE_ABSENT: "The phone is sending no pictures. Open its camera page, on the same Wi-Fi as the computer.",
    Problem.PHONE_HIDDEN: "The camera page is not on the screen, so it has stopped. Unlock the phone and go back.",
}


class SourceError(Exception):
    """Pictures cannot be had. The text is one line, and safe to show."""

    def __init__(self, problem: Problem, message: str | None = None) -> None:
        super().__init__(" ".join(redact(message or problem.advice).splitlines()))
        self.problem = problem
