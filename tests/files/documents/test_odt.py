import pytest

SEEN, MORE = "Water moves.", "Salt stays."


def style(name, family, parent="", **kinds):
    inside = "".join(f"<style:{kind}-properties {settings}/>" for kind, settings in kinds.items())
    heir = f'style:parent-style-name="{parent}"' if parent else ""
    return f'<style:style style:name="{name}" style:family="{family}" {heir}>{inside}</style:style>'


STYLES = "".join(
    [
        style("Pale", "paragraph", text='fo:color="#ffffff"'),
        style("Heir", "paragraph", "Pale"),
        style("Banner", "paragraph", "Pale", paragraph='fo:background-color="#1f3864"'),
        style("Auto", "paragraph", "Pale", text='style:use-window-font-color="true"'),
        style("Tiny", "text", text='fo:font-size="10%"'),
        style("Gone", "text", text='text:display="none"'),
        style("Inked", "text", text='fo:color="#000000" fo:background-color="#000000"'),
        style("Dark", "graphic", graphic='draw:fill="solid" draw:fill-color="#000000"'),
    ]
)


def paragraph(inside, name="Standard"):
    return f'<text:p text:style-name="{name}">{inside}</text:p>'


def frame(inside, settings=""):
    return f"<draw:frame {settings}>{inside}</draw:frame>"


@pytest.fixture
def odt(make, read):
    return lambda body, **more: read("a.odt", make.open_document("text", body, STYLES, **more))


@pytest.mark.parametrize(
    "more",
    [
        paragraph(MORE, "Heir"),
        *(
            paragraph(f'<text:span text:style-name="{name}">{MORE}</text:span>')
            for name in ("Tiny", "Gone", "Inked")
        ),
        f'<text:section text:display="none">{paragraph(MORE)}</text:section>',
        paragraph(frame(f"<draw:text-box>{paragraph(MORE)}</draw:text-box>", 'svg:x="50cm"')),
    ],
)
def test_text_that_cannot_be_seen_is_left_out(odt, more):
    assert odt(paragraph(SEEN) + more) == (SEEN, MORE, "")


@pytest.mark.parametrize(
    "more",
    [
        paragraph(MORE, "Banner"),
        paragraph(MORE, "Auto"),
        paragraph(
            frame(f"<draw:text-box>{paragraph(MORE, 'Pale')}</draw:text-box>", 'draw:style-name="Dark"')
        ),
        f'<form:form><form:textarea form:id="a" form:current-value="{MORE}"/></form:form>'
        + paragraph('<draw:control draw:control="a"/>'),
    ],
)
def test_text_that_can_be_seen_counts(odt, more):
    assert odt(paragraph(SEEN) + more) == (f"{SEEN}\n\n{MORE}", "", "")


def test_boxes_notes_and_formulas_are_read_in_their_places(odt):
    note = f"<text:note-citation>1</text:note-citation><text:note-body>{paragraph('Fresh.')}</text:note-body>"
    box = frame(f"<draw:text-box>{paragraph(MORE)}</draw:text-box>")
    formula = frame('<draw:object xlink:href="./Object 1"/><draw:image/>')
    body = paragraph(f"Water<text:note>{note}</text:note>{box} moves.") + paragraph(f"Only {formula} of it.")
    half = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>1 over 2</annotation></math>"
    assert odt(body, **{"Object 1/content.xml": half})[0] == f"{SEEN}\n\n{MORE}\n\nOnly 1/2 of it.\n\nFresh."


def test_a_photo_with_a_name_is_left_for_a_person(odt):
    photo = frame("<draw:image/>", 'svg:width="15cm" svg:height="20cm"')
    assert "picture" in odt(paragraph("Ada Quill") + paragraph(photo))[2]
