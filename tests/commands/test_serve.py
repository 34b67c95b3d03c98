"""What stops `transit serve` before it serves. Running servers are tested in tests/serving."""

import signal
import socket

import pytest


@pytest.fixture(autouse=True)
def keep_the_signal_handler():
    handler = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, handler)


def test_a_port_in_use(transit):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = transit("serve", "--port", port)
    assert ended.status == 1
    assert f"cannot listen on 127.0.0.1 port {port}: Address already in use" in ended.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--db", "mysql://me:secret@127.0.0.1/town"], "Only SQLite and PostgreSQL"),
        (["--db", "sqlite:///notes.txt"], "not a database"),
        (["--realtime", "https://example.org/?key=secret"], "FEED=URL_OR_FILE"),
        (["--realtime-interval", "0"], "--realtime-interval: Input should be greater than 0"),
    ],
)
def test_a_setting_that_cannot_work(transit, tmp_path, arguments, cause):
    (tmp_path / "notes.txt").write_text("Buy milk. " * 100)
    ended = transit("serve", "--port", 0, *arguments)
    assert ended.status == 1
    assert cause in ended.err
    assert "secret" not in ended.out + ended.err


def test_a_header_from_the_environment_counts_beside_those_of_flags(transit, monkeypatch):
    monkeypatch.setenv("TRANSIT_REALTIME_HEADER", "rail=Key:secret")
    ended = transit("serve", "--port", 0, "--realtime", "bus=a.pb", "--realtime-header", "bus=Client:me")
    assert "names the feed 'rail'" in ended.err


def test_a_feed_that_does_not_import(transit, tmp_path):
    ended = transit("serve", "nothing.zip", "--port", 0)
    assert ended.status == 1
    assert "nothing.zip" in ended.err
    assert not list(tmp_path.iterdir())
