"""What the app does around the planner, with stand-ins that are slow or broken on demand."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from tests.servers import PATIENCE, wait_for
from tests.serving.riders import JOURNEY, OLD, one_line, write_old
from transit import Planner
from transit.importing import WritableStore
from transit.models.live import Alerts
from transit.settings import Settings
from transit_api.app import create_app


def client_of(planner=None, **settings):
    return TestClient(create_app(Settings(**settings), planner))


def test_past_the_queue_riders_are_told_to_retry_while_health_answers():
    release = threading.Event()
    slow = SimpleNamespace(alerts=lambda: release.wait(30) and Alerts(alerts=[]))
    with client_of(slow, threads=1, queue=2) as client, ThreadPoolExecutor(5) as riders:
        answers = as_completed([riders.submit(client.get, "/v1/alerts") for _ in range(5)])
        for refused in (next(answers).result(), next(answers).result()):
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
            assert "overloaded" in refused.json()["detail"]
        assert client.get("/health").status_code == client.get("/ready").status_code == 200
        release.set()
        assert [answer.result().status_code for answer in answers] == [200, 200, 200]
        assert client.get("/v1/alerts").status_code == 200


def test_ready_waits_for_the_planner_to_be_warm(monkeypatch, demo_planner):
    warming, warm = threading.Event(), threading.Event()
    monkeypatch.setattr(
        Planner, "open", lambda url: Planner(demo_planner.network, demo_planner.feeds().feeds)
    )
    monkeypatch.setattr(Planner, "warm", lambda planner, **_: warming.set() or warm.wait(30))
    with client_of() as client:
        assert warming.wait(30)
        assert client.get("/health").status_code == 200
        for path in ("/ready", "/v1/stops?q=harbour"):
            assert (client.get(path).status_code, client.get(path).headers["Retry-After"]) == (503, "1")
        warm.set()
        wait_for(lambda: client.get("/ready").status_code == 200, "/ready")
        assert client.get("/v1/stops?q=harbour").status_code == 200


def test_tables_without_a_feed_are_no_timetable(tmp_path, caplog):
    db = f"sqlite:///{tmp_path / 'town.db'}"
    WritableStore(db).import_feed(write_old(tmp_path / "town"))
    WritableStore(db).remove("town")
    with client_of(db=db, refresh_interval=0.05) as client:
        wait_for(lambda: "holds no feed" in caplog.text, "the warning")
        assert client.get("/ready").status_code == 503
        WritableStore(db).import_feed(tmp_path / "town")
        wait_for(lambda: client.get("/ready").status_code == 200, "/ready", PATIENCE)
        assert one_line(client.get("/v1/plan", params=JOURNEY)) == OLD


def test_a_crash_is_a_500_and_its_log_leaves_out_the_query(caplog):
    broken = SimpleNamespace(reach=lambda origin: float(origin))
    with client_of(broken) as client, caplog.at_level(logging.INFO, "transit_api"):
        response = client.get("/v1/reach?from=54.7312,1.9953")
    assert response.status_code == 500
    assert "ValueError in /v1/reach" in caplog.text
    assert "GET /v1/reach 500" in caplog.text
    assert "54.7312" not in caplog.text + response.text


@pytest.mark.parametrize(
    ("setting", "allowed"),
    [
        ("", None),
        ("https://a.example", None),
        ("https://a.example, https://b.example/", "https://b.example"),
        ("*", "*"),
    ],
)
def test_other_sites_may_read_answers_only_by_setting(demo_planner, setting, allowed):
    with client_of(demo_planner, cors_origins=setting) as client:
        for path in ("/v1/feeds", "/v1/stop?id=nowhere"):
            response = client.get(path, headers={"Origin": "https://b.example"})
            assert response.headers.get("Access-Control-Allow-Origin") == allowed
