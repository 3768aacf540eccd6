"""Runs several replicas of the app behind nginx until it is stopped, and replaces any replica that dies."""

import argparse
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from .configuration import NGINX, configuration

APP = Path(__file__).resolve().parent.parent / "app.py"


class Child:
    """A process that ends with the block that it was started in."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] = os.environ) -> None:
        self.command, self.environment = command, environment
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(self.command, env=self.environment, stdout=subprocess.DEVNULL)

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def close(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()


def main() -> None:
    options = _options()
    if not NGINX:
        sys.exit("nginx was not found. On Debian: apt install nginx")
    for stop in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(stop, lambda *_: sys.exit())
    ports = _free_ports(options.replicas)
    environment = {"STREAMLIT_SERVER_COOKIE_SECRET": secrets.token_hex(), **os.environ}
    with TemporaryDirectory(prefix="fitscope-") as folder, ExitStack() as running:
        replicas = {}
        for port in ports:
            replicas[port] = Child(_replica_command(port, options.prefix), environment)
            running.callback(replicas[port].close)
        for port, replica in replicas.items():
            _wait_for(port, replica)
        file = Path(folder, "nginx.conf")
        file.write_text(configuration(options.address, options.port, options.prefix, ports), encoding="utf-8")
        nginx = Child([NGINX, "-p", folder, "-c", str(file), "-e", "stderr"])
        running.callback(nginx.close)
        print(f"Serving http://{options.address}:{options.port}{options.prefix}/ until Ctrl+C.", flush=True)
        _supervise(nginx, replicas)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m deploy", description=__doc__)
    parser.add_argument("--replicas", type=int, default=os.cpu_count() or 1, help="default: one for each core")
    parser.add_argument("--address", default="127.0.0.1", help="0.0.0.0 lets in everyone who can reach this machine")
    parser.add_argument("--port", type=int, default=8501)
    parser.add_argument("--prefix", default="", help="the path to serve under, such as /fitscope")
    options = parser.parse_args()
    options.prefix = f"/{options.prefix.strip('/')}".rstrip("/")
    if options.replicas < 1:
        parser.error("--replicas must be at least 1")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", options.prefix, re.ASCII):
        parser.error("--prefix may hold letters, digits and / _ - . ~")
    return options


def _free_ports(count: int) -> list[int]:
    with ExitStack() as probes:
        return [probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def _replica_command(port: int, prefix: str) -> list[str]:
    flags = {"address": "127.0.0.1", "port": port, "baseUrlPath": prefix, "headless": "true"}
    return [sys.executable, "-m", "streamlit", "run", str(APP), *(f"--server.{k}={v}" for k, v in flags.items())]


def _wait_for(port: int, replica: Child) -> None:
    while replica.alive:
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except ConnectionRefusedError:
            time.sleep(0.1)
    sys.exit("A replica could not start.")


def _supervise(nginx: Child, replicas: Mapping[int, Child]) -> None:
    while nginx.alive:
        for port, replica in replicas.items():
            if not replica.alive:
                print(f"The replica on port {port} ended. Starting another.", file=sys.stderr)
                replica.start()
        time.sleep(1)
    sys.exit("nginx ended.")


if __name__ == "__main__":
    main()
