import threading

import pytest

from transit_api.roll_call import RollCall


def test_the_first_worker_loads_alone(tmp_path):
    second_loads = threading.Event()

    def second():
        with RollCall(tmp_path, 2, "Ready.").loading():
            second_loads.set()

    thread = threading.Thread(target=second)
    with RollCall(tmp_path, 2, "Ready.").loading():
        thread.start()
        assert not second_loads.wait(0.3)
    thread.join()
    assert second_loads.is_set()


def test_the_server_is_ready_once_every_worker_has_loaded(tmp_path, monkeypatch, capsys):
    roll_call = RollCall(tmp_path, 2, "Ready.")
    with pytest.raises(OSError, match="no timetable"), roll_call.loading():
        raise OSError("no timetable")
    for pid, complete in [(1, False), (2, True), (3, True)]:
        monkeypatch.setattr("os.getpid", lambda pid=pid: pid)
        with RollCall(tmp_path, 2, "Ready.").loading():
            pass
        assert roll_call.complete == complete
    assert capsys.readouterr().out == "Ready.\n"
