"""How Word draws text: its styles, shading and shapes, as a `Look`."""

from xml.etree.ElementTree import Element

from rubricspace.files.documents.content import attributes_of, tag_of
from rubricspace.files.documents.visibility import (
    BLACK,
    WHITE,
    Colour,
    Look,
    hex_colour,
    is_dark,
    narrowed,
    points,
)

Properties = dict[str, Element]  # the children of a w:rPr or w:pPr, by tag

EMU = 12_700  # in a point
_HIGHLIGHTS = {
    "black": "000000", "blue": "0000FF", "cyan": "00FFFF", "green": "00FF00", "magenta": "FF00FF",
    "red": "FF0000", "yellow": "FFFF00", "white": "FFFFFF", "darkBlue": "000080", "darkCyan": "008080",
    "darkGreen": "008000", "darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000",
    "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_NAMED = dict.fromkeys(("bg1", "lt1", "background1", "light1", "white", "window"), WHITE)
_NAMED |= dict.fromkeys(("tx1", "dk1", "black", "windowText"), BLACK)
_LONGEST_CHAIN = 30  # of styles that are based on each other, which a damaged file may close into a ring


def value(element: Element | None, name: str = "val") -> str:
    return attributes_of(element).get(name, "")


def number(text: str | None) -> float:
    return points(text, whole=100, unit="pt") or 0


def is_on(element: Element | None) -> bool:
    return element is not None and value(element) not in ("0", "false", "off")


def _children(element: Element | None) -> Properties:
    return {} if element is None else {tag_of(child): child for child in element}


class Styles:
    def __init__(self, part: Element) -> None:
        styles = part.findall("{*}style")
        self._styles = {value(style, "styleId"): style for style in styles}
        usual = (
            each
            for each in styles
            if value(each, "type") == "paragraph" and value(each, "default") in ("1", "true")
        )
        self._usual = value(next(usual, None), "styleId")
        self._defaults = _children(part.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self._merged: dict[tuple[str, str], Properties] = {}

    def _chain(self, name: str) -> list[Element]:
        """The style and those that it is based on, the most basic first."""
        chain: list[Element] = []
        while name in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.insert(0, self._styles[name])
            name = value(chain[0].find("{*}basedOn"))
        return chain

    def _of(self, name: str, kind: str) -> Properties:
        if (name, kind) not in self._merged:
            groups = (_children(style.find("{*}" + kind)) for style in self._chain(name))
            self._merged[name, kind] = {tag: each for group in groups for tag, each in group.items()}
        return self._merged[name, kind]

    def paragraph(self, paragraph: Element) -> tuple[Properties, Properties]:
        """Its own properties, and those that its runs start from."""
        own = _children(paragraph.find("{*}pPr"))
        name = value(own.get("pStyle")) or self._usual
        return self._of(name, "pPr") | own, self._defaults | self._of(name, "rPr")

    def run(self, run: Element, inherited: Properties) -> Properties:
        own = {tag: each for group in run.findall("{*}rPr") for tag, each in _children(group).items()}
        return inherited | self._of(value(own.get("rStyle")), "rPr") | own

    def table(self, table: Element, look: Look) -> Look:
        """A table style may darken any row or column, so white text may show in any of its cells."""
        styles = self._chain(value(table.find("{*}tblPr/{*}tblStyle")))
        if any(
            is_dark(shaded(look, each).ground) for style in styles for each in style.iterfind(".//{*}shd")
        ):
            look = look._replace(ground=None)
        return shaded(look, table.find("{*}tblPr/{*}shd"))


def shaded(look: Look, shading: Element | None) -> Look:
    """Shading is a fill with a pattern in a second colour over it."""
    pattern = value(shading)
    if shading is None or pattern == "nil":
        return look
    fill = hex_colour(value(shading, "fill"))
    if fill is None and value(shading, "themeFill"):
        return look._replace(ground=_NAMED.get(value(shading, "themeFill")))
    share = 1 if pattern == "solid" else number(pattern.removeprefix("pct")) / 100
    fill, over = fill or look.ground, hex_colour(value(shading, "color")) or BLACK
    return look._replace(ground=fill and tuple(a + share * (b - a) for a, b in zip(fill, over, strict=True)))


def run_look(look: Look, run: Properties) -> Look:
    look = shaded(look, run.get("shd"))
    named = attributes_of(run.get("color"))
    colour, opacity = hex_colour(named.get("val")), 1.0
    if colour in (None, BLACK) and not {"themeShade", "themeTint"} & named.keys():
        colour = _NAMED.get(named.get("themeColor", ""), colour)
    if (fill := run.get("textFill")) is not None and "textOutline" not in run:
        colour = _fill(fill, colour)
        opacity = (fill.find("{*}noFill") is None) - number(value(fill.find(".//{*}alpha"))) / 100_000
    if highlight := hex_colour(_HIGHLIGHTS.get(value(run.get("highlight")))):
        look, colour = look._replace(ground=highlight), colour or BLACK  # "automatic" ignores a highlight
    size = number(value(run.get("sz"))) / (1 if value(run.get("sz")).endswith("pt") else 2) or look.size
    size = narrowed(size, number(value(run.get("w"))) / 100 or 1)
    return Look(colour, look.ground, size, opacity, look.removed or is_on(run.get("vanish")))


def shape_ground(shape: Element, behind: Colour | None) -> Colour | None:
    """The fill of a DrawingML or VML shape, or else what is `behind` it."""
    own = shape.find("{*}spPr")
    if own is None:
        if shape.get("filled") in ("f", "false"):
            return behind
        name = shape.get("fillcolor", "white")
        return hex_colour(name) or _NAMED.get(name.partition(" ")[0])
    if own.find("{*}noFill") is not None:
        return behind
    themed = shape.find("{*}style/{*}fillRef")
    return _fill(own, behind if themed is None or themed.get("idx") == "0" else _colour(themed))


def _fill(holder: Element, otherwise: Colour | None) -> Colour | None:
    fill = next((child for child in holder if tag_of(child).endswith("Fill")), None)
    return otherwise if fill is None else _colour(fill) if tag_of(fill) == "solidFill" else None


def _colour(holder: Element) -> Colour | None:
    """Unknown if it is a theme's accent, or is lightened or darkened."""
    colour = holder.find("*")
    if colour is None or any(tag_of(change) != "alpha" for change in colour):
        return None
    return hex_colour(value(colour)) or _NAMED.get(value(colour))
