"""The app's pages, and what is drawn around each."""

import streamlit as st

from rubricspace.ui import double_click, errors, reading, sidebar
from rubricspace.ui.grading import team

SECTIONS = {
    "": [
        ("assignments", "Assignments", "folder_open"),
        ("exam", "Exam", "grid_view"),
        ("rubric", "Rubric", "checklist"),
        ("grade", "Grade", "table_view"),
        ("review", "Review", "rate_review"),
        ("export", "Export", "download"),
    ],
    "Teach": [
        ("classroom", "Class", "groups"),
        ("writing", "Writing", "hub"),
        ("practice", "Practice", "edit_note"),
    ],
    "Research": [
        ("validate", "Validate", "fact_check"),
        ("experiments", "Experiments", "science"),
        ("spaces", "Spaces", "scatter_plot"),
    ],
}
_WITHOUT_PROGRESS = {"Exam", "Class", "Writing", "Experiments", "Spaces", "Review"}  # Review has its own


def draw() -> None:
    pages = [
        st.Page(f"pages/{name}.py", title=title) for each in SECTIONS.values() for name, title, _ in each
    ]
    page = st.navigation(pages, position="hidden")
    st.set_page_config(
        page_title=f"{page.title} · Rubricspace",
        page_icon=sidebar.ICON,
        layout="wide",
        initial_sidebar_state=240,
    )
    with errors.refusals():
        sidebar.draw(SECTIONS)
        double_click.guard()
        if page.title != "Review":
            team.leave()
        if page.title not in _WITHOUT_PROGRESS:
            reading.draw(first_only=page.title == "Assignments")
        page.run()
