"""What the Altair charts share.

Give a chart's data fixed column names, and put users' words in values and titles: a dot, colon or bracket
in a field name is syntax. Draw with `st.altair_chart`, which sends any number of rows and uses the app's own
copy of Vega. Altair's `save` and `to_html` stop at 5,000 rows and load scripts from the internet.

Altair takes most of a second to import, so a page that opens without a chart imports it only to draw one.
"""

from collections.abc import Sequence

import altair as alt

from rubricspace.ui import palette

PICK = "pick"


def pick(*fields: str) -> alt.Parameter:
    """A click chooses one mark. The chart's selection then holds its `fields`, under `PICK`."""
    return alt.selection_point(PICK, fields=list(fields), toggle=False, empty=False)


def colours(labels: Sequence[str]) -> alt.Scale:
    """A colour scale that gives each label the colour that it has in highlighted text."""
    return alt.Scale(domain=list(labels), range=[palette.colour(index) for index in range(len(labels))])
