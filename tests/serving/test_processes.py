"""The command as a process on any machine: its workers, its output and its compiled code."""

import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest

from tests.servers import TRANSIT, environment, serving, wait_for
from tests.timetables import timetable, write_feed
from transit.importing import WritableStore

EXAMPLES_AFTER_COMPILING = """
import sys
from contextlib import suppress
from pathlib import Path
from fastapi.testclient import TestClient
from transit import Planner
from transit.cli import main
from transit.compiled import kernel_cache
from transit.importing import WritableStore
from transit_api.app import create_app
from transit_api.rest import ENDPOINTS
from transit_data.demo_city import write_demo_city

fingerprint, when = kernel_cache.fingerprint, "early:"
kernel_cache.fingerprint = lambda kernel, types: print(when, kernel.__module__) or fingerprint(kernel, types)
with suppress(SystemExit):
    main(["compile"])
when = "late:"
WritableStore("sqlite:///demo.db").import_feed(write_demo_city(Path("demo")))
client = TestClient(create_app(planner=Planner.open("sqlite:///demo.db")))
for endpoint in sum(ENDPOINTS.values(), []):
    client.get(f"/v1/{endpoint.name}", params=endpoint.example).raise_for_status()
walking = {"from": "54.7293,1.9953", "to": "54.74,2.01", "max_walk": 1500, "wheelchair": True}
client.get("/v1/plan", params=walking).raise_for_status()
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_s_death_is_logged_and_workers_end_with_their_supervisor(tmp_path):
    with serving("--db", f"sqlite:///{tmp_path / 'none.db'}", "--workers", 2, ready=False) as server:

        def workers(count):
            found = re.findall(r"\[(\d+)\] waiting for a timetable", server.output())
            return len(found) == count and [int(pid) for pid in found]

        psutil.Process(first := wait_for(lambda: workers(2), "two workers", 300)[0]).kill()
        server.wait_for_output(f"ERROR .* worker {first} died with signal 9")
        wait_for(lambda: workers(3), "another worker", 300)
        processes = server.processes()
        server.process.kill()
        wait_for(lambda: all(map(has_ended, processes)), "the workers to end")
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", urlsplit(server.url).port))


def test_output_is_utf_8_whatever_the_machine_prefers(tmp_path):
    db = f"sqlite:///{tmp_path / 'town.db'}"
    WritableStore(db).import_feed(write_feed(timetable("red Łódź 08:00 東京 08:10"), tmp_path / "town"))
    command = [*TRANSIT, "plan", "Łódź", "東京", "--time", "2026-10-14T07:55", "--db", db]
    output = subprocess.check_output(command, env=environment({"PYTHONIOENCODING": "cp1252"}))
    assert "Łódź" in output.decode() and "東京" in output.decode()


def test_transit_compile_leaves_nothing_for_a_server_to_compile(tmp_path):
    command = [sys.executable, "-c", EXAMPLES_AFTER_COMPILING]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert "early: transit.realtime.propagation" in output and "kernels.one_change" in output
    assert "The compiled code is in" in output
    assert re.findall(r"late: (.+)", output) == []
