import json

import pytest

from transit.cli import main


@pytest.fixture
def command(capsys):
    """Run `transit puzzle`, expect an exit status, and give back what it printed."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            main(["puzzle", *map(str, arguments)])
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


@pytest.fixture
def answer(command):
    return lambda *arguments: json.loads(command(*arguments, "--json"))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
