"""Providers that are started ahead, so that `show` need not wait for one to get its schema.

They are never configured, so they hold no credentials, and several stacks can share one.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from cloudres_cdktf.terraform.lock_file import read_locks

_REATTACH = "TF_REATTACH_PROVIDERS"
# By this, a provider tells that it was started by a client. It is the same for all, and no secret.
_HANDSHAKE = {
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    "PLUGIN_PROTOCOL_VERSIONS": "5,6",
}
_WORTHWHILE_BYTES = 50_000_000
"""A smaller provider starts too quickly for this to gain."""
# The shell ends the provider when its input closes, which it also does if we are killed.
_UNTIL_INPUT_CLOSES = '"$0" & exec >/dev/null; read line; kill $!; wait'


class RunningProviders:
    def __init__(self) -> None:
        self._held, self._turn = ExitStack(), threading.Lock()
        self._processes: dict[Path, subprocess.Popen[bytes]] = {}
        self._greetings: dict[Path, list[str]] = {}

    def start(self, directory: Path, data_folder: Path, env: Mapping[str, str]) -> None:
        """Those of one stack. Terraform must have checked them against its lock file."""
        for program in (
            _programs(directory, data_folder).values()
            if sys.platform != "win32" and _REATTACH not in env
            else ()
        ):
            with self._turn, suppress(OSError):
                if program not in self._processes:
                    # Its socket has no TLS, so only we may reach it.
                    private = self._held.enter_context(tempfile.TemporaryDirectory(prefix="cloudres-"))
                    process = subprocess.Popen(
                        ["/bin/sh", "-c", _UNTIL_INPUT_CLOSES, program],
                        env={**_HANDSHAKE, "PATH": env.get("PATH", ""), "TMPDIR": private},
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.DEVNULL,
                        start_new_session=True,
                    )
                    self._processes[program] = self._held.enter_context(process)

    def variables(self, directory: Path, data_folder: Path) -> dict[str, str]:
        """For a command in that stack. It waits until those that were started are ready."""
        found = {}
        for address, program in _programs(directory, data_folder).items() if self._processes else ():
            with self._turn:
                process = self._processes.get(program)
                if process and process.stdout and program not in self._greetings:
                    self._greetings[program] = process.stdout.readline().decode(errors="replace").split("|")
            match self._greetings.get(program):
                case [_, version, network, socket, protocol, *_] if process and version.isdigit():
                    found[address] = {
                        "Protocol": protocol.strip(),
                        "ProtocolVersion": int(version),
                        "Pid": process.pid,
                        "Test": True,
                        "Addr": {"Network": network, "String": socket},
                    }
        return {_REATTACH: json.dumps(found)} if found else {}

    def close(self) -> None:
        self._held.close()


def _programs(directory: Path, data_folder: Path) -> dict[str, Path]:
    """The large ones, by address."""
    found = {}
    for lock in read_locks(directory):
        files = list((data_folder / "providers" / lock.address / lock.version).glob("*/terraform-provider-*"))
        if len(files) == 1 and files[0].stat().st_size >= _WORTHWHILE_BYTES:
            found[lock.address] = files[0].resolve()
    return found
