"""Cloud Deploy's `GET` of a target, on loopback, for the real google provider to import from.

The provider also asks a fixed Google address whose token it has, and no setting turns that off. So the mock
is its proxy as well, and refuses to pass anything on.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

PARENT = "projects/acme/locations/europe-west1"


def target(name, **fields):
    """A target as the API returns it."""
    return {
        "name": f"{PARENT}/targets/{name}",
        "targetId": name,
        "uid": f"uid-{name}",
        "etag": "1f",
        "createTime": "2024-01-02T03:04:05Z",
        "updateTime": "2024-01-02T03:04:05Z",
        **fields,
    }


class CloudDeployMock(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, objects):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.objects = {found["name"]: found for found in objects}
        self.refused = set()
        """The hosts that the provider wanted from its proxy."""
        address = f"127.0.0.1:{self.server_port}"
        self.endpoint = f"http://{address}/v1/"
        proxies = {"HTTPS_PROXY": f"http://{address}", "HTTP_PROXY": f"http://{address}", "NO_PROXY": ""}
        self.env = {
            **proxies,
            **{name.lower(): value for name, value in proxies.items()},
            "GCE_METADATA_HOST": address,
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        found = self.server.objects.get(urlsplit(self.path).path.removeprefix("/v1/"))
        self._answer(200 if found else 404, found or {"error": {"code": 404, "message": "Not found"}})

    def do_CONNECT(self):
        self.server.refused.add(self.path)
        self._answer(403, {})

    def _answer(self, status, document):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def provider_code(mock, version):
    """Python that adds the google provider to `stack`, pointed at the mock."""
    return f"""
from cloudres_cdktf.providers.google.provider import GoogleProvider

GoogleProvider(
    stack,
    "google",
    project="acme",
    access_token="dummy",
    clouddeploy_custom_endpoint={mock.endpoint!r},
    version_constraint={version!r},
)
"""
