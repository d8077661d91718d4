"""Serves stand-in providers from the test's own process, on Unix sockets.

Terraform installs a small launcher from a filesystem mirror. The launcher asks the host for a server,
prints its handshake and lives until Terraform shuts it down. So a schema is built once, a start takes
milliseconds, and tests can answer with Python functions.
"""

import itertools
import json
import platform
import shlex
import socketserver
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from scripts.facts import read_facts
from synth_tests.support.tools import ROOT

from .protocol import pb
from .provider import Provider

_REGISTRIES = ("registry.terraform.io", "registry.opentofu.org")
_ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
_LAUNCHER = """
import _socket, os, sys
host = _socket.socket(_socket.AF_UNIX)
host.connect(sys.argv[1])
host.sendall(sys.argv[2].encode() + b"\\n")
os.write(1, host.recv(4096))
host.recv(1)
"""


class StandIn:
    def __init__(self):
        # Not pytest's folder: a socket's path is limited to about 100 bytes.
        self._folder = tempfile.TemporaryDirectory(prefix="standin-")
        self._root = Path(self._folder.name)
        self.mirror = self._root / "mirror"
        self.mirror.mkdir()
        self._providers = {}
        self._serials = itertools.count()
        self._host = socketserver.ThreadingUnixStreamServer(str(self._root / "host"), self._run_plugin)
        self._host.daemon_threads = True
        threading.Thread(target=self._host.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._host.shutdown()
        self._host.server_close()
        self._folder.cleanup()

    def serve(self, source, version, schema):
        """Offers `namespace/name`. The schema is a dump of one provider, or its entry in a dump."""
        if "provider_schemas" in schema:
            (schema,) = schema["provider_schemas"].values()
        source = source.lower()
        key = f"{source}/{version}"
        command = [sys.executable, "-I", "-S", "-c", _LAUNCHER, str(self._root / "host"), key]
        for registry in _REGISTRIES:
            folder = self.mirror / registry / key / f"{sys.platform}_{_ARCHITECTURE}"
            folder.mkdir(parents=True, exist_ok=True)
            launcher = folder / f"terraform-provider-{source.split('/')[1]}_v{version}"
            launcher.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n", encoding="utf-8")
            launcher.chmod(0o755)
        self._providers[key] = Provider(schema)
        return self._providers[key]

    def serve_shipped(self, name):
        """Offers a provider from the facts in providers/."""
        facts = read_facts(ROOT / "providers" / name)
        return self.serve(facts.source, facts.version, facts.schema)

    def env(self, *mirrors):
        """Variables that make Terraform install the providers served so far, and others from `mirrors`."""
        served = [f"{host}/{key.rpartition('/')[0]}" for host in _REGISTRIES for key in self._providers]
        methods = [(self.mirror, []), *((mirror, served) for mirror in mirrors)]
        blocks = "".join(
            f"  filesystem_mirror {{\n    path = {json.dumps(str(path), ensure_ascii=False)}\n"
            f"    exclude = {json.dumps(excluded)}\n  }}\n"
            for path, excluded in methods
        )
        config = self._root / f"{next(self._serials)}.tfrc"
        config.write_text(f"provider_installation {{\n{blocks}}}\n", encoding="utf-8")
        return {"TF_CLI_CONFIG_FILE": str(config), "TF_DISABLE_PLUGIN_TLS": "1", "CHECKPOINT_DISABLE": "1"}

    def _run_plugin(self, launcher, *_):
        with launcher.makefile(encoding="utf-8") as lines:
            provider = self._providers[lines.readline().strip()]
        address = self._root / f"plugin-{next(self._serials)}"
        server = grpc.server(
            ThreadPoolExecutor(4),
            handlers=[_Router(provider, shut_down=lambda: launcher.sendall(b"."))],
            options=[("grpc.max_receive_message_length", -1)],
        )
        server.add_insecure_port(f"unix:{address}")
        server.start()
        try:
            launcher.sendall(f"1|6|unix|{address}|grpc|\n".encode())
            launcher.recv(1)
        finally:
            server.stop(grace=1).wait()


class _Router(grpc.GenericRpcHandler):
    def __init__(self, provider, shut_down):
        self._provider = provider
        self._shut_down = shut_down

    def service(self, handler_call_details):
        service, method = handler_call_details.method.strip("/").split("/")
        if (service, method) == ("plugin.GRPCController", "Shutdown"):
            return grpc.unary_unary_rpc_method_handler(lambda *_: self._shut_down() or b"")
        if service != "tfplugin6.Provider":
            return None
        if hasattr(self._provider, method):
            return grpc.unary_unary_rpc_method_handler(lambda request, _: self._answer(method, request))
        if method.startswith(("Validate", "Get", "Stop")):
            # An empty response has no diagnostics and lists nothing.
            return grpc.unary_unary_rpc_method_handler(lambda *_: b"")
        return None

    def _answer(self, method, request):
        messages = getattr(pb, method)
        try:
            response = getattr(self._provider, method)(messages.Request.FromString(request))
        except Exception as error:
            problem = {"severity": "ERROR", "summary": f"{type(error).__name__}: {error}"}
            response = messages.Response(diagnostics=[problem])
        return response.SerializeToString()
