"""A server that answers as Duckling does, for a few phrases. Duckling has no package to install."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

NUMBERS = {"fifty thousand": 50000, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16}
NUMBERS |= {"ten": 10, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
UNITS = {"dollars": "$", "pounds": "£"}
MONTHS = {"march": 3, "april": 4, "may": 5}
DAYS = {"first": 1, "third": 3, "fourth": 4, "fifteenth": 15, "thirteenth": 13, "thirtieth": 30}

MONEY = rf"(?P<number>{'|'.join(NUMBERS)}|\d+) (?P<unit>{'|'.join(UNITS)})"
DATE = rf"(?:(?P<month>{'|'.join(MONTHS)}) (?:the )?|the )(?P<day>{'|'.join(DAYS)}|30|[12]?\d)"


def _entity(match):
    if match["unit"]:
        number = NUMBERS.get(match["number"]) or int(match["number"])
        dimension, value = "amount-of-money", {"value": number, "unit": UNITS[match["unit"]]}
    else:
        # Duckling puts a day with no month in the current one, which here is January.
        month, day = MONTHS.get(match["month"], 1), DAYS.get(match["day"]) or int(match["day"])
        midnight = f"2027-{month:02}-{day:02}T00:00:00.000+00:00"
        dimension, value = "time", {"value": midnight, "grain": "day"}
    place = {"body": match[0], "start": match.start(), "end": match.end()}
    return {**place, "dim": dimension, "value": {"type": "value", **value}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["content-length"])).decode())
        found = re.finditer(rf"\b(?:{MONEY}|{DATE})\b", form.get("text", [""])[0].lower())
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(list(map(_entity, found))).encode())

    def log_message(self, *_):
        pass


@contextmanager
def duckling():
    """Yields the server's URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
