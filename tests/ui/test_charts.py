"""What holds of the charts, and of the pages that open without one."""

import subprocess
import sys

import pyarrow as pa
from streamlit.testing.v1 import AppTest

from rubricspace.bundled import ROOT


def test_a_chart_of_over_5000_rows_is_sent_whole_with_its_names_as_values():
    def page(names):
        import pandas as pd
        import streamlit as st

        from rubricspace.ui.classroom import specs

        st.altair_chart(specs.profiles(pd.DataFrame(0.5, names, [f"Measure {n}" for n in range(1500)])))

    names = ["a.b[0]", "count():Q", "'\"\\", "![x](x.png) <b>"]
    (chart,) = AppTest.from_function(page, args=(names,), default_timeout=60).run().get("vega_lite_chart")
    (cells,) = (pa.ipc.open_stream(each.data.data).read_pandas() for each in chart.proto.datasets)
    assert cells["cluster"].value_counts().to_dict() == dict.fromkeys(names, 1500)
    assert '"url"' not in chart.proto.spec


def test_the_pages_for_marking_open_without_the_slow_libraries(darwin):
    program = f"""
import sys
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

PagesManager.is_pages_directory_enabled = False
app = AppTest.from_file({str(ROOT / "app.py")!r}, default_timeout=120)
app.query_params["assignment"] = {darwin.id!r}
for page in "assignments", "grade", "review":
    assert app.switch_page(f"pages/{{page}}.py").run().title and not app.exception
print(*sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not {"altair", "sklearn", "scipy.stats"} & set(done.stdout.split())
