"""Starting an experiment: the paper's design, or one's own."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.rubric import IDEA_METHODS, WEIGHTINGS
from rubricspace.spaces import space_choices
from rubricspace.studies.experiments import ExperimentPlan
from rubricspace.studies.results import METHOD_NAMES
from rubricspace.ui import errors, show
from rubricspace.ui.studies import controls
from rubricspace.workspace import Assignment
from rubricspace.workspace.studies.experiments import run_experiment
from rubricspace.workspace.studies.grades import grades_of

RUN = "experiments.run"
_OWN = "experiments.own"
_UNNAMED = "Own design"
_COUNTS = 'Numbers, a range such as 1-8, "few" (3) or "many" (all).'
_SUBSETS = {"given": "First ones", "random": "Random subsets"}
_ORTHOGONALISATIONS = {"gram-schmidt": "Gram-Schmidt", "random": "Random orders", "symmetric": "Symmetric"}
_NORMALISATIONS = {"none": "As they are", "unit": "Unit length"}


def offer(assignment: Assignment, key: str, bar: DeltaGenerator) -> None:
    """The two ways to start, in `bar`. The form closes after a run, so that the result is in view."""
    runs = assignment.runs.list()
    paper = bar.button(
        "Run the paper's design", type="secondary" if runs else "primary", icon=":material/play_arrow:"
    )
    own = bar.toggle("Design your own", key=f"{_OWN}.{runs[0].time if runs else ''}")
    if not runs:
        st.caption(
            "The paper is Martínez-Huertas et al. (2018). It compares few descriptors with many, off-topic "
            "weighting with none, and Inbuilt Rubric with Golden Summary, all in a pure LSA space. "
            "To try every number of descriptors and both weightings, design your own."
        )
    chosen = _form(assignment) if own else None
    if paper:
        chosen = "The paper's design", {}
    if chosen:
        with errors.refusals():
            name, settings = chosen
            graded, plan = settings.pop("graded", ""), ExperimentPlan.of(**settings)
            with controls.progress("Preparing the space") as report:
                st.session_state[RUN] = run_experiment(assignment, key, plan, name, report, graded)
            st.rerun()


def _form(assignment: Assignment) -> tuple[str, dict[str, Any]] | None:
    with st.form("experiments.design"):
        settings = _main_factors(assignment)
        with st.expander("More to vary", type="compact"):
            settings |= _other_factors(assignment)
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name of this run", max_chars=80, placeholder=_UNNAMED, width=320)
        return (name.strip() or _UNNAMED, settings) if row.form_submit_button("Run", type="primary") else None


def _kept(name: str) -> dict[str, Any]:
    """A box's options, so that the next design starts from the last."""
    return {"key": f"experiments.design.{name}", "persist_state": "session"}


def _levels(label: str, names: Mapping[Any, str], chosen: int = 1) -> list[Any]:
    default = list(names)[:chosen]
    return st.pills(
        label,
        list(names),
        selection_mode="multi",
        default=default,
        format_func=names.__getitem__,
        wrap=True,
        **_kept(label),
    )


def _main_factors(assignment: Assignment) -> dict[str, Any]:
    most = max((len(axis.descriptors) for axis in assignment.rubric.axes), default=8)
    spaces = space_choices(assignment.rubric.language, assignment.spaces)
    with st.container(horizontal=True, gap="medium"):
        factors = {
            "methods": _levels("Methods", {m: METHOD_NAMES[m] for m in ("inbuilt", *IDEA_METHODS)}),
            "descriptors": st.text_input(
                "Descriptors per axis",
                f"1-{min(most, 12)}" if most > 1 else "many",
                help=_COUNTS,
                width=180,
                **_kept(f"descriptors.{most}"),
            ),
            "weighting": _levels("Off-topic weighting", {name: name.capitalize() for name in WEIGHTINGS}, 3),
            "space": st.pills(
                "Spaces",
                spaces,
                selection_mode="multi",
                default="lsa",
                format_func=lambda s: show.plain(spaces[s]),
                **_kept("space"),
            ),
        }
    with st.container(horizontal=True, gap="medium"):
        return factors | {
            "ablation": st.checkbox("What each descriptor adds", disabled=not most, **_kept("ablation")),
            "learning_curve": st.checkbox("Learning curve over the number of grades", **_kept("learning")),
        }


def _other_factors(assignment: Assignment) -> dict[str, Any]:
    methods, own = [*IDEA_METHODS, "inbuilt"], assignment.rubric.method
    grades = grades_of(assignment)
    with st.container(horizontal=True, gap="medium"):
        factors = {
            "subsets": _levels("Which descriptors", _SUBSETS),
            "orthogonalisation": _levels("Orthogonalisation", _ORTHOGONALISATIONS),
            "normalisation": _levels("Answers' vectors", _NORMALISATIONS),
        }
    with st.container(horizontal=True, gap="medium"):
        return factors | {
            "dimensions": st.text_input(
                "LSA dimensions", "all", help='Such as "25, 50, all".', **_kept("dimensions")
            ),
            "method": st.selectbox(
                "Method to study",
                methods,
                methods.index(own if own in methods else "coverage"),
                format_func=METHOD_NAMES.__getitem__,
                help="For what each descriptor adds, the learning curve and a calibration.",
                **_kept("method"),
            ),
            "graded": st.selectbox(
                "Also calibrate it on",
                ["", *grades.sets],
                format_func=lambda key: grades.name(key) if key else "Nothing",
                **_kept("graded"),
            ),
            "draws": st.number_input("Random draws", 1, 99, ExperimentPlan().draws, **_kept("draws")),
            "seed": st.number_input(
                "Seed", 0, 2**31, 0, help="The same seed gives the same random draws.", **_kept("seed")
            ),
        }
