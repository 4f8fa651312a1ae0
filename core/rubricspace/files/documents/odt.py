"""What a reader sees in an OpenDocument text. Comments, deletions, page headers and footers are left out."""

from xml.etree.ElementTree import Element

from rubricspace.files.documents.content import attributes_of, tag_of
from rubricspace.files.documents.equations import mathml_text
from rubricspace.files.documents.package import OfficeReader, Package
from rubricspace.files.documents.visibility import Look, hex_colour, is_dark, narrowed, points

_NOT_THE_TEXT = {
    "tracked-changes",
    "annotation",
    "note-citation",
    "ruby-text",
    "placeholder",
    "forms",
    "script",
}
_NOT_THE_TEXT |= {"index-title-template", "number", "desc"}
_SPACING = {"line-break": "\n", "tab": " ", "s": " "}
_SHAPES = ("frame", "custom-shape", "rect", "ellipse", "caption", "control")
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text"} | dict.fromkeys(
    _SHAPES, "graphic"
)
_LONGEST_CHAIN = 30  # of styles that inherit from each other, which a damaged file may close into a ring


class OdtReader(OfficeReader):
    def __init__(self, package: Package) -> None:
        super().__init__()
        content, shared = package.part(package.body_name), package.part("styles.xml")
        self.body = next(content.iterfind("{*}body"))
        self._package = package
        self._styles = {
            (attributes_of(style).get("family"), attributes_of(style).get("name", "")): style
            for part in (shared, content)
            for style in (*part.iterfind("*/{*}default-style"), *part.iterfind("*/{*}style"))
        }
        self._chains: dict[tuple[str, str], list[Element]] = {}
        self._formulas: dict[str, str] = {}
        fields = (attributes_of(each) for each in self.body.iterfind(".//{*}form/*"))
        self._fields = {each.get("id"): each.get("current-value", "") for each in fields}
        layouts = shared.findall(".//{*}page-layout-properties")
        sides = [
            points(attributes_of(each).get(side)) or 0
            for each in layouts
            for side in ("page-width", "page-height")
        ]
        self._reach = max(sides, default=0) or 842  # nothing that is moved further is still on the page
        self.page = Look()
        for properties in (*layouts[:1], *self._chain("paragraph", "")):
            self.page = _styled(self.page, properties)
        backdrops = [each for each in self.body.iter() if self._is_backdrop(each)]
        self._under_boxes = None if backdrops else self.page.ground
        if any(self._setting(each, "run-through") == "background" for each in backdrops):
            self.page = self.page._replace(ground=None)

    def walk(self, element: Element, look: Look) -> None:
        tag, own = tag_of(element), attributes_of(element)
        if tag in _NOT_THE_TEXT or element.tag.endswith("svg-compatible:1.0}title"):
            return
        if tag in _SHAPES:
            look = Look(self.page.colour, self._under_boxes, removed=look.removed)
        for properties in self._properties(element):
            look = _styled(look, properties)
        if self._is_removed(element, own):
            look = look._replace(removed=True)
        match tag:
            case "s" | "tab" | "line-break":
                self.out.space(_SPACING[tag])
            case "note":
                with self.out.apart(is_note=True):
                    self._inside(element, self.page._replace(removed=look.removed))
            case "a":
                with self.out.link(own.get("href")):
                    self._inside(element, look)
            case _ if tag in _SHAPES:
                self._shape(element, look)
            case _:
                self._inside(element, look)
        if tag in ("p", "h"):
            self.out.end_paragraph()

    def _inside(self, element: Element, look: Look) -> None:
        holds_text = ":text:" in element.tag
        if holds_text and element.text:
            raised = self._setting(element, "text-position").startswith(("super", *"123456789"))
            self.out.write(element.text.replace("\n", " "), look, raised=raised)
        for child in element:
            self.walk(child, look)
            if holds_text and child.tail:
                self.out.write(child.tail.replace("\n", " "), look)

    def _shape(self, shape: Element, look: Look) -> None:
        own = attributes_of(shape)
        if formula := self._formula(shape):
            self.out.equation(formula, look)
            return
        if any(tag_of(child) in ("image", "object", "object-ole", "plugin") for child in shape):
            self.out.picture(points(own.get("width")), points(own.get("height")), look)
        with self.out.apart():
            self.out.write(self._fields.pop(own.get("control", ""), ""), look)
            self._inside(shape, look)

    def _formula(self, shape: Element) -> str:
        """Its MathML is in place, or in a part of its own."""
        if (inline := shape.find("{*}object/{*}math")) is not None:
            return mathml_text(inline)
        name = attributes_of(shape.find("{*}object")).get("href", "").removeprefix("./").rstrip("/")
        if name not in self._formulas:
            part = self._package.part(f"{name}/content.xml")
            self._formulas[name] = mathml_text(part) if tag_of(part) == "math" else ""
        return self._formulas[name]

    def _is_removed(self, element: Element, own: dict[str, str]) -> bool:
        shifts = [own.get("x"), own.get("y"), self._setting(element, "margin-left")]
        switch = attributes_of(element.find("{*}hidden-paragraph"))
        return (
            own.get("display") == "none"
            or "true" in (own.get("is-hidden"), switch.get("is-hidden"))
            or any(abs(points(shift) or 0) > self._reach for shift in shifts if shift)
        )

    def _is_backdrop(self, element: Element) -> bool:
        """True for a picture or a dark shape, over which there may be light text."""
        if tag_of(element) not in _SHAPES or "".join(element.itertext()).strip():
            return False
        look = Look()
        for properties in self._properties(element):
            look = _styled(look, properties)
        return is_dark(look.ground) or element.find("{*}image") is not None

    def _setting(self, element: Element, name: str) -> str:
        found = (attributes_of(properties).get(name) for properties in reversed(self._properties(element)))
        return next(filter(None, found), "")

    def _properties(self, element: Element) -> list[Element]:
        name, tag = attributes_of(element).get("style-name"), tag_of(element)
        return self._chain(_FAMILIES.get(tag, tag), name) if name else []

    def _chain(self, family: str, name: str) -> list[Element]:
        """The properties of a style and of those that it inherits from, the most basic first."""
        if (family, name) not in self._chains:
            styles: list[Element] = []
            parent: str | None = name
            while parent is not None and (family, parent) in self._styles and len(styles) < _LONGEST_CHAIN:
                styles.insert(0, self._styles[family, parent])
                parent = attributes_of(styles[0]).get("parent-style-name")
            self._chains[family, name] = _merged(styles)
        return self._chains[family, name]


def _merged(styles: list[Element]) -> list[Element]:
    """One element for each kind of properties, with the text's own last, since it is drawn on top."""
    merged: dict[str, Element] = {}
    for properties in (each for style in styles for each in style):
        own, kept = attributes_of(properties), merged.setdefault(tag_of(properties), Element(properties.tag))
        if "color" in own:
            kept.attrib.pop("use-window-font-color", None)
        if own.get("font-size", "").endswith("%") and (size := points(kept.get("font-size"))):
            own["font-size"] = f"{points(own['font-size'], size)}pt"
        kept.attrib.update(own)
        kept.extend(properties)
    return sorted(merged.values(), key=lambda each: tag_of(each) == "text-properties")


def _styled(look: Look, properties: Element) -> Look:
    own = attributes_of(properties)
    colour, ground = hex_colour(own.get("color")) or look.colour, look.ground
    if own.get("fill") in ("gradient", "bitmap", "hatch") or "href" in attributes_of(
        properties.find("{*}background-image")
    ):
        ground = None
    elif own.get("fill") != "none":
        ground = hex_colour(own.get("background-color") or own.get("fill-color")) or ground
    if tag_of(properties) != "text-properties":
        return look._replace(ground=ground)
    size = points(own.get("font-size"), look.size)
    return Look(
        None if own.get("use-window-font-color") == "true" else colour,
        ground,
        narrowed(look.size if size is None else size, points(own.get("text-scale"), 1) or 1),
        points(own.get("opacity"), 1) or look.opacity,  # LibreOffice writes 0% for "not set"
        look.removed or own.get("display") == "none",
    )
