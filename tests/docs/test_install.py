"""Installed outside the checkout, the package scores and finds its app."""

import os
import subprocess
import sys

import pandas as pd
import pytest

from rubricspace.bundled import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]
OPEN_THE_APP = """
from streamlit.testing.v1 import AppTest
from rubricspace.bundled import ROOT
app = AppTest.from_file(ROOT / "app.py", default_timeout=120).run()
print(ROOT, len(app.exception), (ROOT / ".streamlit/config.toml").exists())
"""


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_works(origin, tmp_path):
    if origin == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "-w", tmp_path, ROOT], check=True)
    elif not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    source = next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *ALONE, "--target", site, source], check=True)
    environment = {**os.environ, "PYTHONPATH": str(site), "RUBRICSPACE_WORKSPACE": str(tmp_path / "work")}

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    example = site / "rubricspace/_app/sample_data/darwin"
    pd.read_csv(example / "answers.csv", nrows=2).to_csv(tmp_path / "answers.csv", index=False)
    run(site / "bin/rubricspace", "score", example / "rubric.toml", "answers.csv", "-o", "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert scores["method"].tolist() == ["meaning"] * 2 and scores["score"].max() > 0
    assert run(sys.executable, "-c", OPEN_THE_APP).split() == [str(site / "rubricspace/_app"), "0", "True"]
