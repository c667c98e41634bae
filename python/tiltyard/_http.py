"""What a socket to a hall and a download from one have in common."""

from base64 import b64encode


class HallError(Exception):
    """A hall could not be reached, or refused. `code` is then the protocol's error code."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


def authorization(credentials: tuple[str, str] | None) -> dict[str, str]:
    """The header for a proxy in front of the hall."""
    if credentials is None:
        return {}
    return {"Authorization": "Basic " + b64encode(":".join(credentials).encode()).decode()}
