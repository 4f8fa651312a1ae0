"""Review: confirm or change each proposed mark."""

import streamlit as st

from rubricspace.grading.review import review_of
from rubricspace.ui import preload, reading, show, state
from rubricspace.ui.exam import marking
from rubricspace.ui.grading import (
    listing,
    navigation,
    overview,
    panel,
    questions,
    settings,
    similar_answers,
    single_answer,
    status,
    team,
    team_views,
)
from rubricspace.ui.rubric import detail

VIEWS = {
    navigation.ONE: single_answer.draw,
    navigation.QUEUE: listing.draw_queue,
    navigation.GROUPS: similar_answers.draw_groups,
    navigation.CONSISTENCY: similar_answers.draw_consistency,
    navigation.TEAM: team_views.draw,
    navigation.SUMMARY: overview.draw_summary,
}


@st.fragment  # so that moving on does not redraw the sidebar
@preload.paused()
def page() -> None:
    show.flashes()
    reading.draw()
    bar = show.header("Review")
    panel.receive(state.with_answers())
    assignment = state.with_answers()
    if not team.admit(assignment):
        return
    recalibration = team.recalibration(assignment)
    with st.spinner(f"Scoring {show.count(len(assignment.answers), 'answer')}…", show_time=True):
        review = review_of(assignment, recalibration.fitted(assignment))
        _ = review.queue

    with bar:
        st.session_state.setdefault(navigation.VIEW, navigation.ONE)
        view = st.segmented_control(
            "View", VIEWS, required=True, key=navigation.VIEW, label_visibility="collapsed"
        )
        settings.names_toggle(review.names)
        settings.scale_editor(assignment)
        is_marking, is_blind = view in (navigation.ONE, navigation.GROUPS), team_views.is_blind(view)
        if not (is_marking or is_blind):
            team.leave()
            navigation.undo_button(review)

    marking.heading(assignment)
    share, progress = status.progress(review, state.grader().section if is_marking else "")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(share, f"**{show.plain(progress)}** {show.plain(status.calibration(review))}")
        if is_marking:
            team.choose_section(review)
        team.rename()
    if not is_blind:
        questions.offer_recompute(assignment, review.fit)
        detail.offer(review.fit)
    VIEWS[view or navigation.ONE](review)
    recalibration.catch_up()


page()
