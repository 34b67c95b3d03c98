from typing import NamedTuple

import pytest

from transit.cli import main


class Ended(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def transit(capfd, monkeypatch, tmp_path):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TRANSIT_DB", raising=False)

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Ended(ended.value.code, *capfd.readouterr())

    return run
