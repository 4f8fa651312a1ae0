"""Every command and code sample in the docs runs, page by page and in order, and every link works."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from rubricspace import Rubric
from rubricspace.bundled import ROOT
from rubricspace.places import WORKSPACE_VARIABLE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INSTALL = "python3 -m venv"  # these lines are what .ci/run does


def blocks(page):
    found = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(kind, code) for kind, code in found if not code.startswith(INSTALL)]


def _make_quick(examples, *, reads):
    """The model would take minutes over every sample's class: it reads a few answers, for one page."""
    for example in examples.glob("*/"):
        rubric, answers = example / "rubric.toml", example / "answers.csv"
        if reads:
            pd.read_csv(answers, nrows=3).to_csv(answers, index=False)
        else:
            rubric.write_text(f'method = "coverage"\n{rubric.read_text("utf-8")}', "utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_samples_run(page, tmp_path):
    for folder in ("sample_data", "spaces"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    _make_quick(tmp_path / "sample_data", reads=page.name == "README.md")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, WORKSPACE_VARIABLE: str(tmp_path / "workspace")}
    for kind, code in blocks(page):
        command = ["sh", "-ec", code] if kind == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


def test_the_dask_recipe_reads_with_the_model_in_other_processes(tmp_path):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    _make_quick(tmp_path / "sample_data", reads=True)
    (recipe,) = (code for _, code in blocks(ROOT / "docs/api.md") if "import dask" in code)
    program = f"{recipe}assert scorer.method == 'meaning' and scores['score'].max() > 0"
    environment = {**os.environ, "DASK_SCHEDULER": "processes", "DASK_NUM_WORKERS": "2"}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True, timeout=300)


def test_the_rubric_page_shows_a_rubric_that_works():
    sample = re.search(r"```toml\n(.*?)```", (ROOT / "docs/rubric.md").read_text("utf-8"), re.S)[1]
    assert Rubric.parse(sample).check().axes


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor
