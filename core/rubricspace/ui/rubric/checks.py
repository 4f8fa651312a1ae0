"""The live checks of a rubric that can score."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from rubricspace.rubric import Axis
from rubricspace.rubric.levels import LITTLE
from rubricspace.studies import design
from rubricspace.studies.design import edits
from rubricspace.ui import palette, show
from rubricspace.ui.rubric.editor import Editor
from rubricspace.workspace.reading import RUBRIC

_STATEMENT_FAULTS = {
    "several ideas": "“{name}” holds more than one idea, so an answer with only one is hard to mark:",
    "not stated": "No golden summary states “{name}”. Mend the statement, or add the idea to one.",
    "given away": "The question gives “{name}” away: an answer could earn it by repeating the question.",
}


def draw(editor: Editor) -> None:
    rubric = editor.rubric
    if not rubric.axes:
        st.caption("The checks begin with the first axis.")
        return
    with st.spinner("Checking the rubric…"):
        overlap = design.overlap(rubric.axes, editor.assignment.base_scorer.space)
        uncovered, golden = design.uncovered_ideas(rubric), design.golden_coverage(rubric)
        # The model's part was read in the background, with the rubric. Until then, only words are compared.
        reading = editor.assignment.reading
        is_read = reading is not None and editor.assignment.is_ready
        if reading and is_read:
            reading.now([RUBRIC])
        faults = design.statement_faults(rubric, model=is_read)
    _statements(editor, faults)
    _descriptors(editor, editor.weak)
    if len(rubric.axes) > 1:
        _overlap(editor, overlap)
    if rubric.source:
        _uncovered(editor, uncovered)
    if rubric.golden:
        _golden(editor, golden)


def _box(editor: Editor, name: str, faults: int, fine: str, faulty: str, icon: str = "warning") -> Any:
    """An expander whose label is the check's verdict."""
    mark = f":orange[:material/{icon}:]" if faults else ":green[:material/check:]"
    label = f"{mark} {f'{faulty}: {faults}' if faults else fine}"
    return st.expander(label, key=editor.key(f"check.{name}"), on_change="rerun")


def _statements(editor: Editor, faults: Sequence[design.StatementFault]) -> None:
    bare = [axis.name for axis in editor.rubric.axes if not axis.examples]
    fine, faulty = "Each statement is one idea", "Statements to look at"
    with _box(editor, "statements", len(faults) + len(bare), fine, faulty):
        if not faults and not bare:
            st.caption("None holds two ideas, is missing from the golden summaries or is in the question.")
        for name in bare:
            st.markdown(show.plain(f"“{name}” has no statement. Write its idea as one sentence."))
        for fault in faults:
            st.markdown(show.plain(_STATEMENT_FAULTS[fault.kind].format(name=fault.axis.name)))
            if fault.parts:
                st.text("\n".join(part.examples[0] for part in fault.parts))
                editor.button("Give each its own axis", f"split.{fault.axis.id}", fault.split)


def _descriptors(editor: Editor, weak: Sequence[design.WeakDescriptor]) -> None:
    with _box(editor, "descriptors", len(weak), "Every descriptor is usable", "Descriptors to look at"):
        if not weak:
            st.caption("None is unknown, misspelled or too common.")
        for fault in weak:
            st.markdown(show.plain(f"{fault.axis.name}: “{fault.descriptor}” {fault.reason}."))


def _overlap(editor: Editor, overlap: design.Overlap) -> None:
    box = _box(editor, "overlap", len(overlap.advice), "The axes are distinct", "Overlaps between axes")
    with box:
        for number, advice in enumerate(overlap.advice[:5]):
            text, action = _worded(advice)
            st.markdown(show.plain(text))
            editor.button(
                action, f"advice.{hash(repr(advice))}.{number}", partial(edits.follow, advice=advice)
            )
        if not box.open:  # charts are slow
            return
        _heat_map(overlap.cosines, "How alike the descriptors of each two axes are", "Axis", ".2f")
        st.caption(
            "0 is unrelated and 1 is the same. Fidelity is how much of an axis is left once the axes above "
            f"it are taken out; under {design.MIN_FIDELITY:.2f}, it overlaps too much."
        )
        show.table(overlap.fidelity.map("{:.2f}".format).rename_axis("Axis").reset_index(name="Fidelity"))


def _worded(advice: design.Advice) -> tuple[str, str]:
    axis, other, word = (f"“{name}”" for name in (advice.axis.name, advice.other.name, advice.descriptor))
    if advice.descriptor is None:
        return (
            f"{axis} and {other} say nearly the same, and moving one word will not part them.",
            "Merge them",
        )
    if advice.shared:
        return f"{word} is in both {axis} and {other}. Keep it only in {other}.", "Keep it only there"
    return f"{axis} overlaps with {other}. Move {word} to {other}.", "Move it"


def _uncovered(editor: Editor, ideas: Sequence[Axis]) -> None:
    fine, faulty = "The axes cover the source", "Ideas of the source with no axis"
    with _box(editor, "uncovered", len(ideas), fine, faulty, "lightbulb"):
        st.caption("Add any that matter to you." if ideas else "Each part of the source has an axis near it.")
        for idea in ideas:
            st.markdown(f"**{show.plain(idea.name)}**")
            show.caption(f"“{idea.examples[0][:300]}”")
            add = partial(edits.add_axis, axis=idea)
            editor.button("Add as an axis", f"uncovered.{idea.id}", add, icon=":material/add:")


def _golden(editor: Editor, shares: pd.DataFrame) -> None:
    missed = {number: row.index[row < LITTLE] for number, row in shares.iterrows()}
    fine, faulty = "The golden summaries cover every axis", "Golden summaries that miss an axis"
    box = _box(editor, "golden", sum(len(names) > 0 for names in missed.values()), fine, faulty)
    with box:
        for number, names in missed.items():
            if len(names):
                st.markdown(show.plain(f"Golden summary {number} misses “{'”, “'.join(names)}”."))
        if not box.open:
            return
        _heat_map(shares.T, "How well each golden summary matches each axis's words", "Golden summary", ".0%")
        st.caption(
            "This quick check only matches words, so these are not scores. If a golden summary states an "
            "idea and matches little of it, add its words to that axis."
        )


def _heat_map(table: pd.DataFrame, about: str, columns: str, number_format: str) -> None:
    """Values from 0 to 1, with a row for each axis and numbered columns."""
    import altair as alt

    rows = [f"{number}. {name}" for number, name in enumerate(table.index, 1)]
    numbered = pd.DataFrame(table.to_numpy(), pd.Index(rows, name="row"), range(1, table.shape[1] + 1))
    base = alt.Chart(numbered.reset_index().melt("row", var_name="column"), height=alt.Step(28)).encode(
        alt.X("column:O", title=columns).axis(labelAngle=0),
        alt.Y("row:N", sort=None, title=None).axis(labelLimit=130),
        tooltip=[
            alt.Tooltip("row:N", title="Axis"),
            alt.Tooltip("value:Q", title=about, format=number_format),
        ],
    )
    strength = alt.Opacity("value:Q", legend=None).scale(domain=[0, 1], range=[0.04, 0.5], clamp=True)
    cells = base.mark_rect(color=palette.PRIMARY).encode(strength)
    figures = base.mark_text(color=palette.ink()).encode(alt.Text("value:Q", format=number_format))
    st.altair_chart(cells + figures if table.shape[1] <= 8 else cells, alt=about)
