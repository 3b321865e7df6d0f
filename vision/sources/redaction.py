"""Hide the passwords in URLs."""

import re

HIDDEN = "***"

# After one of these, an @ belongs to the path or the query, and not to a login.
HOST_THEN_PATH = r"(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-fA-F:]+\])(?::\d+)?/"

# People paste passwords unescaped, so a login runs to the last @, whatever it holds.
_LOGIN = re.compile(rf"(?<=://)(?!{HOST_THEN_PATH})(?:[^\s:/]+:(?!\d+(?:[/\s]|$))(?:(?!://)[^\n@])*(?=@))?\S*@")
_LOGIN_WITHOUT_SCHEME = re.compile(r"(?<![^\s\"'(=])[^\s\"'(=:/\\]+:(?!//|\\)\S+@(?=[\w\[])")
_URL_LIKE = re.compile(r"(?<!\S)[^\s/?]*[/?]\S*")
_SECRET_PARAMETER = re.compile(
    r"((?:pass(?:word|wd|code|phrase)?|pas|pwd?|psw|token|secret|key|auth|sig(?:nature)?|[?&]p|[?&]pin)=)[^&]+",
    re.IGNORECASE,
)


def redact(text: str) -> str:
    """The text, with the logins and the secret parameters of its URLs replaced by stars."""
    text = _URL_LIKE.sub(lambda url: _SECRET_PARAMETER.sub(_hide_value, url[0]), text)
    return _LOGIN_WITHOUT_SCHEME.sub(f"{HIDDEN}@", _LOGIN.sub(f"{HIDDEN}@", text))


def _hide_value(parameter: re.Match[str]) -> str:
    return parameter[1] + HIDDEN
