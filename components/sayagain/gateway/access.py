"""Who may talk to the gateway, and to Rasa in the gateway's name."""

import hmac
import ipaddress


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def same_secret(given: str, expected: str) -> bool:
    """Compares in constant time, whatever bytes a header held."""
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def bears(authorization: str | None, token: str) -> bool:
    return same_secret(authorization or "", f"Bearer {token}")
