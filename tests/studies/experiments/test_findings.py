import pandas as pd
import pytest

from rubricspace.studies.experiments.findings import findings

CELLS = pd.DataFrame({"label": ["Coverage"], "value": 0.8, "low": 0.7, "high": 0.9})
BETTER = "Coverage did better than Golden Summary, by 0.10 in r."


@pytest.mark.parametrize(
    ("p", "said"),
    [
        ([0.01, 0.5], [BETTER, "Coverage and Golden Summary do not clearly differ."]),
        ([0.5] * 5 + [0.01], [BETTER, "None of the other 5 contrasts shows a clear difference."]),
        ([0.5] * 12, ["None of the 12 contrasts shows a clear difference."]),
    ],
)
def test_many_unclear_contrasts_share_one_sentence(p, said):
    sides = {"label": "Coverage", "against": "Golden Summary", "difference": 0.1}
    tests = pd.DataFrame({"p_holm": p, "space": "lsa", "dimensions": 50, **sides})
    assert findings(CELLS, tests)[1:] == said
