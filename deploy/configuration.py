"""nginx.conf, filled in for a set of replicas."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from string import Template

# Debian puts it in /usr/sbin, which is on root's PATH alone.
NGINX = shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))


class _Template(Template):
    delimiter = "@"  # The dollar sign is nginx's own.


def configuration(address: str, port: int, prefix: str, replicas: Sequence[int]) -> str:
    """`replicas` are ports on loopback. `prefix` is empty, or like "/fitscope"."""
    upstreams = [_upstream("in_turn", replicas, [])]
    upstreams += [_upstream(f"replica_{own}", [own], [p for p in replicas if p != own]) for own in replicas]
    return _Template(Path(__file__).with_name("nginx.conf").read_text(encoding="utf-8")).substitute(
        address=f"[{address}]" if ":" in address else address,
        port=port,
        prefix=prefix,
        cookie=f"fitscope_{port}",  # Browsers share cookies among the ports of a host.
        upstreams="\n    ".join(upstreams),
        routes="\n        ".join(f"{own} replica_{own};" for own in replicas),
    )


def _upstream(name: str, first: Sequence[int], backups: Sequence[int]) -> str:
    # No replica is ever written off: one failed request must not move users whose sessions are alive.
    servers = [f"server 127.0.0.1:{port} max_fails=0{' backup' * (port in backups)};" for port in [*first, *backups]]
    return f"upstream {name} {{ {' '.join(servers)} }}"
