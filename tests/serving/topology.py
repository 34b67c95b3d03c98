"""The proxy of docker-compose.yml as a plain process."""

import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.needs import missing
from tests.servers import wait_for

ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def proxying(replicas, folder):
    """The URL of an nginx with deploy/nginx.conf, where only addresses and paths are changed."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or missing("needs nginx")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # As with addresses from DNS, a replica that failed once is still tried for the next request.
    servers = " ".join(f"server {replica.url.removeprefix('http://')} max_fails=0;" for replica in replicas)
    text = (ROOT / "deploy" / "nginx.conf").read_text()
    for deployed, here in {
        "/tmp/": f"{folder}/",
        "listen 8080": f"listen 127.0.0.1:{port}",
        "resolver 127.0.0.11 valid=5s;": f"upstream api {{ {servers} }}",
        "api:8000": "api",
    }.items():
        assert deployed in text
        text = text.replace(deployed, here)
    (folder / "nginx.conf").write_text(text)
    command = [nginx, "-e", "stderr", "-c", folder / "nginx.conf", "-g", "daemon off;"]
    with (
        (folder / "nginx.log").open("a") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
    ):
        try:
            wait_for((folder / "nginx.pid").exists, "nginx to listen", 10)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
