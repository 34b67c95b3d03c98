"""pyproject.toml names every library that the product imports, and no other."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = [ROOT / folder for folder in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
LOADED_BY_NAME = {"psycopg", "tzdata"}
PINNED_BY_THEIR_PARENT = {"llvmlite", "pydantic-core"}


def imported_modules():
    for file in (file for package in PACKAGES for file in package.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def library_name(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_the_dependencies_are_the_libraries_that_are_imported():
    outside = {module.partition(".")[0] for module in imported_modules()}
    outside -= sys.stdlib_module_names | {package.name for package in PACKAGES}
    owners = packages_distributions()
    imported = {library_name(name) for module in outside for name in owners[module] if "stubs" not in name}
    declared = set(map(library_name, PROJECT["project"]["dependencies"]))
    assert imported - PINNED_BY_THEIR_PARENT == declared - LOADED_BY_NAME


def test_a_planner_loads_no_library_of_importing_live_data_or_the_terminal():
    program = "import sys, transit.cli, transit.planner; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"google.protobuf", "httpx2", "osmium", "pandas", "pyarrow", "rich", "shapely"} & set(loaded)
