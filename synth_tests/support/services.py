"""Just enough of S3 and of the Kubernetes API, on loopback, for the real clients."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url, server.objects, server.deleted = f"http://127.0.0.1:{server.server_port}", {}, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Handler(BaseHTTPRequestHandler):
    @property
    def key(self):
        return urlsplit(self.path).path

    def keep_body(self):
        self.server.objects[self.key] = self.rfile.read(int(self.headers["Content-Length"]))

    def answer(self, body=b"", status=200, kind="application/xml"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


class Bucket(Handler):
    def do_GET(self):
        if "list-type" in self.path:
            self.answer(b"<ListBucketResult/>")
        elif self.key in self.server.objects:
            self.answer(self.server.objects[self.key])
        else:
            self.answer(b"<Error><Code>NoSuchKey</Code></Error>", 404)

    do_HEAD = do_GET

    def do_PUT(self):
        self.keep_body()
        self.answer()

    def do_DELETE(self):
        del self.server.objects[self.key]
        self.server.deleted.append(self.key)
        self.answer(status=204)


class Cluster(Handler):
    def do_POST(self):
        self.keep_body()
        self.do_GET()

    def do_GET(self):
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "default"}}
        self.answer(json.dumps(secret).encode(), kind="application/json")
