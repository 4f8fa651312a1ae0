"""A concept map beside its text, linked by hovering.

pyvis describes the graph and its bundled vis-network draws it. pyvis's own page is not used, since it
fetches styles from the web and reads titles as HTML. The writer's words reach the browser only as data.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from rubricspace.bundled import package_file
from rubricspace.cohesion import Concept, ConceptMap, advice, phrases
from rubricspace.text import Span
from rubricspace.ui import palette, show

_OPTIONS = {
    "layout": {"randomSeed": 1, "improvedLayout": False},
    "nodes": {"margin": 6, "chosen": False, "shapeProperties": {"borderRadius": 8}},
    "edges": {"smooth": False, "width": 1.5, "chosen": False},
    "interaction": {"hover": True, "zoomView": False, "dragView": False, "selectable": False},
    "physics": {
        "solver": "forceAtlas2Based",
        "forceAtlas2Based": {"springLength": 40, "centralGravity": 0.03},
        "stabilization": {"iterations": 150, "updateInterval": 150},
    },
}
_LONGEST_LABEL = 30
_MOST_BUTTONS = 16


def draw_map(
    concept_map: ConceptMap,
    *,
    key: str,
    speak: str = "en",
    with_advice: bool = True,
    astray: Sequence[Span] = (),
) -> None:
    """The advice, then the map and its text, in the language `speak`. A long text is shown in parts."""
    say = phrases(speak)
    shown = _choose_part(concept_map, key, say)
    if with_advice:
        verdict, *steps = advice_on(concept_map, shown, speak, astray)
        st.markdown(
            "\n".join([f"**{show.plain(verdict)}**", "", *(f"- {show.plain(step)}" for step in steps)])
        )
    if shown.concepts:
        component = st.components.v2.component("concept_map", **assets())
        component(key=f"{key}-map", data=map_data(shown, speak))


def advice_on(whole: ConceptMap, part: ConceptMap, speak: str, astray: Sequence[Span] = ()) -> list[str]:
    """An overview has the whole text's advice."""
    return advice(whole if part is whole.overview else part, speak, astray)


def parts_of(whole: ConceptMap, say: dict[str, str]) -> dict[str, ConceptMap]:
    """By name, the maps that a text is shown as."""
    paragraphs = {f"¶ {number}": each for number, each in enumerate(whole.paragraphs, 1)}
    return {say["overview"]: whole.overview, **paragraphs} if whole.overview else {say["map"]: whole}


def _choose_part(whole: ConceptMap, key: str, say: dict[str, str]) -> ConceptMap:
    if whole.overview is None:
        return whole
    named = parts_of(whole, say)
    names, parts = list(named), list(named.values())
    key = f"{key}-part-{len(parts)}"
    if len(parts) > _MOST_BUTTONS:
        return parts[names.index(st.selectbox(say["paragraph"], names, key=key, width=200))]
    chosen = st.segmented_control(say["paragraph"], names, default=names[0], required=True, key=key)
    return parts[names.index(chosen)]


@cache
def assets() -> dict[str, Any]:
    """The script and the styles. The students' practice page uses them too, without Streamlit."""
    here = Path(__file__)
    library = package_file("pyvis", "lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    script = f"if (!globalThis.vis) {{\n{library}\n}}\n{here.with_name('map.js').read_text('utf-8')}"
    return {"js": script, "css": here.with_name("map.css").read_text("utf-8")}


def map_data(concept_map: ConceptMap, speak: str) -> dict[str, Any]:
    """What the script draws."""
    return {**_graph(concept_map), "pieces": _pieces(concept_map), "say": phrases(speak)}


def _graph(concept_map: ConceptMap) -> dict[str, Any]:
    from pyvis.network import Network

    network = Network(cdn_resources="in_line")
    network.set_options(json.dumps(_OPTIONS))
    hubs = {max(fragment, key=lambda c: len(c.spans)).key for fragment in concept_map.fragments}
    numbers = {concept.key: number for number, concept in enumerate(concept_map.concepts)}
    for number, concept in enumerate(concept_map.concepts):
        network.add_node(number, **_node(concept, numbered=len(hubs) > 1 and concept.key in hubs))
    for first, second in concept_map.relations:
        network.add_edge(numbers[first], numbers[second])
    return {"nodes": network.nodes, "edges": network.edges, "options": network.options}


def _node(concept: Concept, *, numbered: bool) -> dict[str, Any]:
    """Colour is never the only signal: a fragment's hub has its number, and a rubric's concept a star."""
    name = concept.label if len(concept.label) <= _LONGEST_LABEL else concept.label[:_LONGEST_LABEL] + "…"
    return {
        "label": f"({concept.fragment + 1}) " * numbered + "★ " * bool(concept.axis) + name,
        "shape": "circle" if concept.key.startswith("¶") else "box",
        "color": palette.colour(concept.fragment),
        "borderWidth": 2.5 if concept.axis else 1,
        "fragment": concept.fragment + 1,
        "axis": concept.axis,
        "textSize": 14 + min(len(concept.spans), 5),
    }


def _pieces(concept_map: ConceptMap) -> list[tuple[str, int | None]]:
    """The text in pieces, each with the number of its concept if it has one."""
    text, at = concept_map.text, concept_map.sentences[0].start
    marks = sorted((span, number) for number, c in enumerate(concept_map.concepts) for span in c.spans)
    pieces: list[tuple[str, int | None]] = []
    for span, number in marks:
        pieces += [(text[at : span.start], None), (span.of(text) or f"{span.label} ", number)]
        at = span.end
    return [*pieces, (text[at : concept_map.sentences[-1].end], None)]
