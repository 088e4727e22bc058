"""A web server on this machine that serves one file, as well or as badly as a test asks."""

import contextlib
import http.server
import threading
from types import SimpleNamespace


@contextlib.contextmanager
def serve(body):
    """Yield the server's state, which a test may change. `starts` has each GET's first byte."""
    state = SimpleNamespace(
        body=body,
        ranges=True,  # whether Range is honoured
        cuts=[],  # for the next replies, the bytes sent before the connection drops
        errors=[],  # the statuses of the next replies
        starts=[],
        tokens=[],  # each GET's Authorization
    )

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
            state.starts.append(asked)
            state.tokens.append(self.headers["Authorization"])
            ranged = state.ranges and "Range" in self.headers
            rest = state.body[asked:] if ranged else state.body
            rest = self.reply((206 if rest else 416) if ranged else 200, rest)
            with contextlib.suppress(ConnectionError):  # A client with a full disk hangs up.
                self.wfile.write(rest[: state.cuts.pop(0) if state.cuts else None])

        def reply(self, status, content):
            if state.errors and (error := state.errors.pop(0)):
                status, content = error, b""
            self.send_response(status)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            return content

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        state.address = f"http://127.0.0.1:{httpd.server_port}"
        try:
            yield state
        finally:
            httpd.shutdown()
