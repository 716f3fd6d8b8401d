"""Origins, host names and clients' addresses, each in one form."""

import ipaddress
from urllib.parse import urlsplit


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


def ip(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def limit_key(client: str, public: bool) -> str | None:
    """What the limits by address count a client under. None has no such limits."""
    address = ip(client)
    if address is None:
        return client
    if address.is_loopback and not public:  # in public, this may be a proxy
        return None
    # One subscriber has a whole /64.
    return address.packed[:8].hex() if address.version == 6 else str(address)
