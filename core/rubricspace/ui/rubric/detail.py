"""The offer to add Detail, when a teacher's grades reward fuller answers."""

import streamlit as st

from rubricspace.rubric import IDEA_METHODS
from rubricspace.ui import errors, show
from rubricspace.workspace import Assignment

_DECLINED = "detail_declined"
_SHARE = 0.4  # of the ideas' points


def offer(assignment: Assignment) -> None:
    place, rubric = st.container(), assignment.rubric
    if assignment.problem or rubric.detail or rubric.method not in IDEA_METHODS:
        return
    calibration = assignment.scorer.calibration
    if not (calibration and calibration.rewards_detail) or assignment.option(_DECLINED):
        return
    points = max(1, round(_SHARE * assignment.scorer.points))
    with place, st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            "You give fuller answers higher marks, even when they hold the same ideas. Add **Detail** to the "
            f"rubric, worth {show.count(points, 'point')}, so that students can see why? No mark changes.",
            width="stretch",
        )
        add, decline = errors.guarded(assignment.save_rubric), errors.guarded(assignment.set_option)
        st.button("Add Detail", "detail.add", on_click=add, args=(rubric.replace(detail=points),))
        st.button("No, thanks", "detail.decline", type="tertiary", on_click=decline, args=(_DECLINED, True))
