"""A server for Terraform's `http` backend, on loopback."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class StateServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.states, self.locks, self.requests, self.refusing = {}, {}, 0, False
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)

    def wait_until_unlocked(self):
        for _ in range(2400):
            if not self.locks:
                return
            time.sleep(0.05)
        raise AssertionError(f"{list(self.locks)} stayed locked")

    def backend(self, name):
        address = f"{self.url}/{name}"
        return {"http": {"address": address, "lock_address": address, "unlock_address": address}}


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        server, name = self.server, urlsplit(self.path).path[1:]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests += 1
        status, answer = 200, b""
        if server.refusing:
            status = 401
        elif self.command == "GET":
            status, answer = (200, server.states[name]) if name in server.states else (404, b"")
        elif self.command == "POST":
            server.states[name] = body
        elif self.command == "UNLOCK":
            server.locks.pop(name, None)
        elif server.locks.setdefault(name, body) != body:
            status, answer = 423, server.locks[name]
        self.send_response(status)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = do_LOCK = do_UNLOCK = respond

    def log_message(self, *_):
        pass
