import json
import os
import re
import shutil
import subprocess

from tests.needs import missing
from tests.serving.topology import ROOT


def config(**variables):
    compose = shutil.which("docker-compose") or missing("needs docker-compose")
    command = [compose, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


def test_there_is_no_default_password():
    refused = config(FEED="/feeds/city.zip")
    assert refused.returncode != 0
    assert "set POSTGRES_PASSWORD" in refused.stderr


def test_only_the_proxy_is_published_and_nothing_runs_as_root():
    checked = config(FEED="/feeds/city.zip", POSTGRES_PASSWORD="p@ss/word")
    assert checked.returncode == 0, checked.stderr
    services = json.loads(checked.stdout)["services"]
    dockerfile = (ROOT / "Dockerfile").read_text()
    image_user = re.findall(r"^USER (\S+)", dockerfile, re.MULTILINE)[-1]

    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert services["api"]["deploy"]["replicas"] == 2
    assert services["import"]["command"] == ["import", "/feeds/city.zip"]
    for name in ("api", "import"):
        assert services[name]["environment"]["PGPASSWORD"] == "p@ss/word"
    for service in services.values():
        assert service.get("user", image_user if "build" in service else "root") not in ("root", "0")
        assert "healthcheck" in service or ("build" in service and "HEALTHCHECK" in dockerfile)
