"""Self-contained HTML pages: no script, nothing fetched, and every value escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def render(template: str, *, title: str, language: str = "en", **values: object) -> str:
    """Fill a template in templates/ that extends frame.html."""
    return _environment().get_template(template).render(title=title, language=language, **values)
