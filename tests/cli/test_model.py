import io
import os
import subprocess
import sys

import pandas as pd
import pytest

from rubricspace.cli import main
from rubricspace.models import install, models_for
from rubricspace.places import MODELS_VARIABLE, models_folder

RUBRIC = '[[axes]]\nname = "Nectar"\nexamples = ["Bees gather nectar from flowers."]\n'
ANSWERS = "id,text\n1,Bees collect nectar from flowers.\n2,Bees never gather nectar from flowers.\n"


@pytest.fixture
def task(tmp_path):
    (tmp_path / "rubric.toml").write_text(RUBRIC)
    (tmp_path / "answers.csv").write_text(ANSWERS)
    return [str(tmp_path / "rubric.toml"), str(tmp_path / "answers.csv")]


@pytest.fixture
def offline(tmp_path):
    """Runs the command with no network, and with a models folder that starts empty."""
    environment = os.environ | {MODELS_VARIABLE: str(tmp_path / "models"), "HF_HUB_OFFLINE": "1"}

    def run(*arguments):
        command = [sys.executable, "-c", "from rubricspace.cli import main; main()", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_score_reads_by_default(task, capsys):
    with pytest.raises(SystemExit):
        main(["score", *task])
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table["score"].round().tolist() == [1, 0] and "contradicts" in table["flags"][1]
    assert set(table["method"]) == {"meaning"}


def test_with_no_model_and_no_network_it_refuses_and_offers_coverage(task, offline):
    refused = offline("score", *task)
    assert (refused.returncode, refused.stdout) == (2, "") and "--method coverage" in refused.stderr
    assert ",coverage," in offline("score", *task, "--method", "coverage").stdout


def test_the_models_install_from_a_folder(offline, tmp_path):
    listed = offline("model", "--list").stdout
    assert str(tmp_path / "models") in listed and listed.count("not installed") == 4
    assert "does not hold" in offline("model", "--from", tmp_path).stderr
    install(models_for("en"))
    assert offline("model", "--from", models_folder()).stdout.count("not installed") == 2
