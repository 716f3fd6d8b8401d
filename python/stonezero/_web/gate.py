"""What every request passes first: its host, its origin and its rate. It adds the headers too."""

import ipaddress
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stonezero._web.limits import Limits, Rate, Refusal

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def clean_origin(text: str) -> str:
    """As a browser would send it."""
    try:
        url = urlsplit(text.strip().lower())
        port = url.port
    except ValueError:
        url = None
    if not url or url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
        raise ValueError(f"--origin must be like https://games.example.org, not {text!r}")
    usual = port == {"http": 80, "https": 443}[url.scheme]
    return f"{url.scheme}://{url.netloc.rpartition(':')[0] if usual else url.netloc}"


def _ip(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


class Gate:
    """It leaves the key of the limits by address in `scope["address"]`."""

    def __init__(self, app: ASGIApp, host: str, origins: Collection[str], limits: Limits) -> None:
        self._app = app
        self._origins = origins
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, f"{machine}.local"}
        self._names |= {urlsplit(origin).hostname or "" for origin in origins}
        self._requests = Rate(limits.request_rate, "requests")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        try:
            self._check(Headers(scope=scope))
            scope["address"] = address = self._address(scope)
            if address:
                self._requests.spend(address)
        except Refusal as refusal:
            if scope["type"] == "websocket":  # a browser shows a script no more than this anyway
                return await send({"type": "websocket.close"})
            app = JSONResponse({"error": str(refusal)}, refusal.status)
        await app(scope, receive, send_with_headers)

    def _check(self, headers: Headers) -> None:
        # An unknown name may be another site's, pointed here so that its pages pass for ours.
        host = headers.get("host", "").lower()
        name = _hostname(host)
        if not name or not (name in self._names or _ip(name)):
            raise Refusal(f"This server does not answer to {name!r}; name it with --origin.", 403)
        origin = headers.get("origin")
        if origin not in (None, f"http://{host}", *self._origins):
            raise Refusal(f"Pages from {origin!r} are not allowed; name it with --origin.", 403)

    def _address(self, scope: Scope) -> str | None:
        text = str(scope["client"][0]) if scope.get("client") else "unknown"
        address = _ip(text)
        if address is None:
            return text
        if address.is_loopback and not self._origins:  # with an origin, this may be a proxy
            return None
        # One subscriber has a whole /64.
        return address.packed[:8].hex() if address.version == 6 else str(address)
