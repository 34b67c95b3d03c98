"""The product as a newcomer gets it: installed outside the checkout, and started with one command."""

import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest
from uv import find_uv_bin

from tests.needs import missing, shared
from tests.servers import serving, wait_for
from tests.serving.topology import ROOT


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("api", "data", "migrations", "transit"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".gitignore", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


def install(requirement, venv):
    """The `transit` command of a new environment, which borrows our libraries but not our project."""
    run(find_uv_bin(), "venv", "--python", sys.executable, venv)
    python = venv / "bin" / "python"
    run(find_uv_bin(), "pip", "install", "--no-deps", "--python", python, requirement)
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-P", "-c", "import transit; print(transit.__file__)").startswith(str(venv))
    return [venv / "bin" / "transit"]


def test_from_a_wheel_it_serves_the_demo_city_and_leaves_nothing_behind(source, tmp_path):
    run(find_uv_bin(), "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, source)
    transit = install(next(tmp_path.glob("*.whl")), tmp_path / "venv")
    (here := tmp_path / "here").mkdir()
    with serving(command=transit, cwd=here, env={"TMPDIR": here}, ready=False) as server:
        journey = server.wait_for_output(r"Try a journey: (\S+)")[1]
        assert "built-in demo city" in server.output()
        assert server.get(journey).json()["journeys"]
        assert server.get("/docs").status_code == 200
        assert list(here.rglob("*.db"))
        mapped = [Path(region.path) for region in psutil.Process(server.process.pid).memory_maps()]
        assert any("numpy" in path.parts for path in mapped)
        assert not any("pandas" in path.parts for path in mapped)

        server.get("/v1/reach", **{"from": "54.7312,1.9953"})
        server.get("/54.7312,1.9953")
        assert server.stop(signal.SIGINT) == 0
        assert re.search(r"GET /v1/reach 200 .*\n.*GET other 404", server.output())
        assert "54.7312" not in server.output()
        assert "Traceback" not in server.output()
    assert not list(here.iterdir())


def test_from_git_it_serves_a_real_feed_with_live_data_and_stops_gracefully(source, tmp_path):
    git = shutil.which("git") or missing("needs git")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        run(git, *arguments, cwd=source)
    transit = install(f"git+{source.as_uri()}", tmp_path / "venv")
    updates = shared("feeds/realtime/sf-caltrain-2023/trip-updates.pb")
    live = ["--realtime", f"sf-caltrain-2023={updates}", "--realtime-max-age", 0]
    (here := tmp_path / "here").mkdir()
    feed = shared("feeds/sf-caltrain-2023.zip")
    with serving(feed, *live, command=transit, cwd=here, env={"TMPDIR": here}) as server:
        assert server.get("/v1/realtime").json()["sources"][0]["state"] == "live"
        trip = {"from": "Millbrae", "to": "Palo Alto", "time": "2023-11-07T17:10"}
        assert server.get("/v1/plan", **trip).json()["journeys"][0]["legs"][0]["realtime"]

        address = ("127.0.0.1", server.client.base_url.port)
        riders = [socket.create_connection(address) for _ in range(10)]
        for rider in riders:
            rider.sendall(
                b"GET /v1/plan?from=Millbrae&to=Palo+Alto&time=2023-11-07&window=86400 HTTP/1.0\r\n\r\n"
            )
        wait_for(lambda: server.output().count("GET /v1/plan 200") > 1, "the first of them")
        assert server.stop() == 0
        for rider in riders:
            with rider, rider.makefile("rb") as answer:
                assert answer.readline() == b"HTTP/1.1 200 OK\r\n"
    assert [path.name for path in here.iterdir() if not path.name.startswith("transit.db")] == []
