"""The examples in the manual give what it says that they give."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGE = (DOCS / "puzzles.md").read_text(encoding="utf-8")
FILES = re.findall(r"^```\w+ (\S+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
COMMANDS = dict(re.findall(r"^\$ transit puzzle ([^\n]*)\n(.*?)^(?=\$|```)", PAGE, re.MULTILINE | re.DOTALL))


def test_the_library_examples():
    outcome = doctest.testfile(str(DOCS / "search-library.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_every_command_shown_is_tried():
    assert len(COMMANDS) == PAGE.count("$ transit") > 0


@pytest.mark.parametrize("arguments", COMMANDS)
def test_the_commands(command, saved, tmp_path, monkeypatch, arguments):
    for name, text in FILES:
        saved(text, name)
    monkeypatch.chdir(tmp_path)
    printed = command(*shlex.split(arguments))
    leeway = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(COMMANDS[arguments], printed, leeway), printed
