"""A server that answers as Duckling does, for a few phrases. Duckling has no package to install."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

MONEY = {"fifty thousand dollars": 50000, "fifteen dollars": 15, "fifty dollars": 50}
DAYS = {"march thirteenth": "2027-03-13", "march thirtieth": "2027-03-30"}


def _entity(match):
    if match[0] in MONEY:
        dimension, value = "amount-of-money", {"value": MONEY[match[0]], "unit": "$"}
    else:
        dimension, value = "time", {"value": f"{DAYS[match[0]]}T00:00:00.000+00:00", "grain": "day"}
    place = {"body": match[0], "start": match.start(), "end": match.end()}
    return {**place, "dim": dimension, "value": {"type": "value", **value}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["content-length"])).decode())
        found = re.finditer("|".join([*MONEY, *DAYS]), form.get("text", [""])[0].lower())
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
