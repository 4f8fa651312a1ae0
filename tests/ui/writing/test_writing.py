import json

import pandas as pd
import pytest

APART = "The sailors boarded the ship. They loved the sea. The cats hunted the mice."
TABS = ["Concept map", "Beside the golden summary", "Coherence", "Measures"]


def said(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption, *app.info])


def maps(app):
    return [json.loads(element.proto.json) for element in app.main.get("bidi_component")]


def paste(app, text):
    if app.segmented_control:
        app.segmented_control(key="writing.kind").set_value("Pasted text").run()
    app.text_area(key="writing.text").set_value(text)
    app.main.button[-1].click().run()
    assert not app.exception
    return app


def open_tab(app, name):
    app.session_state["writing.tab"] = name
    assert not app.run().exception
    return app


def test_an_answer_is_mapped_with_the_rubrics_concepts_marked(open_page, darwin):
    key = darwin.answers.index[2]
    (drawn,) = maps(open_page("writing", darwin, answer=key))
    assert "".join(text for text, _ in drawn["pieces"]) == darwin.answers["text"][key]
    assert {node["axis"] for node in drawn["nodes"]} & {axis.name for axis in darwin.rubric.axes}


def test_the_other_tabs(open_page, darwin):
    app = open_page("writing", darwin)
    assert len(maps(open_tab(app, "Beside the golden summary"))) == 2
    assert "turns most sharply" in said(open_tab(app, "Coherence"))
    assert "Root type-token ratio" in open_tab(app, "Measures").dataframe[0].value["Measure"].tolist()
    app.main.button[0].click()
    assert open_tab(app, "Measures").get("download_button")


def test_a_pasted_text_needs_no_assignment(open_page):
    app = paste(open_page("writing"), APART)
    assert "2 groups" in said(app)
    assert len({node["color"] for node in maps(app)[0]["nodes"]}) == 2
    assert "too short" in said(open_tab(app, "Coherence"))


def test_a_text_in_another_language_is_read_in_its_own(open_page, darwin):
    app = paste(open_page("writing", darwin), "Os pássaros deixam as sementes em uma árvore da floresta.")
    assert [node["label"] for node in maps(app)[0]["nodes"]] == ["pássaro", "semente", "árvore", "floresta"]


def test_answers_with_no_rubric_are_read_in_their_own_language(open_page, workspace):
    assignment = workspace.create("Sin rúbrica")
    texts = ["Los gatos han cazado ratones.", "Las plantas usan la luz para crecer en el bosque."]
    assignment.add_answers(pd.DataFrame({"id": ["1", "2"], "text": texts, "problem": ""}))
    app = open_page("writing", assignment)
    assert [node["label"] for node in maps(app)[0]["nodes"]] == ["gato", "ratón"]
    assert "read as Spanish" in said(app)


def test_a_long_text_is_shown_paragraph_by_paragraph(open_page):
    app = paste(
        open_page("writing"), "The sailors boarded the ship. " * 40 + "\n\n" + "A ship has a sail. " * 40
    )
    assert [node["label"] for node in maps(app)[0]["nodes"]] == ["¶ 1", "¶ 2", "ship"]
    app.segmented_control[-1].set_value("¶ 2").run()
    assert [node["label"] for node in maps(app)[0]["nodes"]] == ["ship", "sail"]


@pytest.mark.parametrize(
    "text", ["😀 🎉", "שלום עולם " * 30, "中文没有空格" * 200, "ship sea " * 10_000, "..."], ids=range(5)
)
def test_odd_texts_work_on_every_tab(open_page, darwin, text):
    app = paste(open_page("writing", darwin), text)
    for name in TABS:
        assert not open_tab(app, name).error


def test_a_blank_answer_says_so(open_page, workspace):
    assignment = workspace.create("Blanks")
    assignment.add_answers(pd.DataFrame({"id": ["1"], "text": [""], "problem": [""]}))
    assert "blank" in said(open_page("writing", assignment))


@pytest.mark.browser
def test_a_map_is_drawn_offline_and_linked_to_its_words(serve, tab, darwin):
    from playwright.sync_api import expect

    markup = '<img src="http://pictures.invalid/a.png" href="a"> ![b](http://pictures.invalid/b.png)'
    tab.goto(f"{serve().url}/writing")
    tab.get_by_text("Pasted text").click()
    tab.get_by_label("Text", exact=True).fill(f"😀 {APART} {markup}")
    tab.get_by_role("button", name="Draw the map").click()
    expect(tab.locator(".linked .text")).to_contain_text(markup)
    canvas = tab.locator(".graph.drawn canvas")
    canvas.scroll_into_view_if_needed()
    colour = "word => getComputedStyle(word).getPropertyValue('--colour')"
    sailors, sea, cats = (tab.locator("mark", has_text=word) for word in ("sailors", "sea", "cats"))
    assert sailors.evaluate(colour) == sea.evaluate(colour) != cats.evaluate(colour)

    picture = canvas.screenshot()
    sailors.hover()
    expect(tab.locator("mark.lit")).to_have_text(["sailors", "They"])
    assert canvas.screenshot() != picture

    # The hovered concept alone has a thick border in the full colour. Point at the middle of it.
    box = canvas.bounding_box()
    x, y = canvas.evaluate(MIDDLE, sailors.evaluate(colour))
    tab.mouse.move(box["x"] + 2, box["y"] + 2)
    expect(tab.locator("mark.lit")).to_have_count(0)
    tab.mouse.move(box["x"] + x, box["y"] + y, steps=3)
    expect(tab.locator("mark.lit")).to_have_text(["sailors", "They"])


MIDDLE = """(canvas, colour) => {
    const {data, width} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const wanted = parseInt(colour.slice(1), 16), xs = [], ys = [];
    const pixels = new DataView(data.buffer);
    const has = i => pixels.getUint32(4 * i) == wanted * 256 + 255;
    for (let i = 0; 4 * (i + width + 1) < data.length; i++)
        if ([0, 1, width, width + 1].every(near => has(i + near))) xs.push(i % width), ys.push(i / width);
    return [xs, ys].map(values => values.reduce((a, b) => a + b) / values.length);
}"""
