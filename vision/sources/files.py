"""The checks that photos and videos share, made before any decoding."""

import stat
from pathlib import Path
from typing import BinaryIO

from vision.sources.problems import Problem, SourceError


def open_file(path: Path, *, kind: str, wrong_kind: Problem, max_bytes: int) -> BinaryIO:
    """Open an ordinary file that is neither empty nor too large."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "not an ordinary file"
            raise SourceError(wrong_kind, f"{path} is {what}. Choose a {kind} file.")
        if status.st_size == 0:
            raise SourceError(Problem.EMPTY, f"{path} is empty. Copy the {kind} again.")
        if status.st_size > max_bytes:
            limit = f"{max_bytes // 10**9} GB" if max_bytes >= 10**9 else f"{max_bytes // 10**6} MB"
            raise SourceError(Problem.TOO_LARGE, f"{path} is too large: the limit is {limit}. Use a smaller {kind}.")
        return path.open("rb")
    except PermissionError:
        raise SourceError(Problem.NOT_PERMITTED, f"{path} may not be read. Check its permissions.") from None
    except (OSError, ValueError):
        raise SourceError(Problem.MISSING, f"{path} was not found. Check the name and the folder.") from None
