import subprocess
import sys
from importlib.metadata import version

import pytest

from transit.cli.options import print_table, printable


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "transit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert {"import", "serve", "plan", "feeds", "puzzle"} <= set(done.stdout.split())
    assert "typer" in imported
    assert not imported & {"numba", "pandas", "gtfs_kit", "sqlalchemy", "fastapi", "chardet"}


@pytest.mark.parametrize("command", [[], ["plan"], ["feeds", "report"]])
def test_h_is_short_for_help(transit, command):
    ended = transit(*command, "-h")
    assert (ended.status, ended.out) == (0, transit(*command, "--help").out)


def test_the_version(transit):
    assert transit("--version") == (0, f"transit {version('transit-planner')}\n", "")


@pytest.mark.parametrize("start", ["", "feeds list", "import", "serve", "serve --port", "plan Pier Zoo --bd"])
def test_a_misplaced_database_url_is_not_repeated(transit, start):
    ended = transit(*start.split(), "postgresql://me:secret@127.0.0.1/town")
    assert ended == (2, "", "error: a database URL goes after --db\n")


def test_only_what_steers_a_terminal_is_escaped():
    assert printable("Žirmūnai\n甲府\r\x1b]0;x\x07\u202e") == "Žirmūnai\n甲府\\u000d\\u001b]0;x\\u0007\\u202e"


def test_a_table_shows_markup_as_it_is(capsys):
    print_table(["Name", "Trips"], [["[bold]Pier[/] :bus:", 12]])
    assert capsys.readouterr().out.split() == ["Name", "Trips", "[bold]Pier[/]", ":bus:", "12"]
