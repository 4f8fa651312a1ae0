"""Blackboard's gradebook download."""

import re
from functools import cached_property

from rubricspace.files.labels import words_of
from rubricspace.files.lms.file_names import BLACKBOARD
from rubricspace.files.lms.gradebook.base import Gradebook
from rubricspace.files.tables.grades import NUMBER, to_number


class BlackboardGradebook(Gradebook):
    """Its titles read "Summary [Total Pts: 10 Score] |5502", with "up to 10" for a total that it computes."""

    kind = BLACKBOARD
    _COLUMN = re.compile(rf".*\[[^]:]*: *(?P<up_to>[^]\d]*)(?P<points>{NUMBER}) *(?P<shown>[^]]*)] *\|\d+")
    _NOT_POINTS = re.compile(r"letter|letra|lettre|buchstabe|text|complet|abgeschlossen|termine|conclu")

    @property
    def how_to_import(self) -> str:
        return "In Blackboard, open the gradebook and upload the file."

    def fits(self) -> bool:
        return any(map(self._COLUMN.fullmatch, self._titles))

    @cached_property
    def targets(self) -> dict[str, float | None]:
        """A column that shows percentages takes percentages."""
        columns = [found for title in self._titles if (found := self._COLUMN.fullmatch(title))]
        shown = {found: " ".join(words_of(found["shown"])) for found in columns if not found["up_to"]}
        return {
            found[0]: 100 if re.match(r"p\w{1,3}cent|prozent", way) else to_number(found["points"]) or None
            for found, way in shown.items()
            if not self._NOT_POINTS.search(way)
        }

    @cached_property
    def feedback(self) -> str | None:
        """Only the download of a single column has one. The format's column follows it."""
        return super().feedback if len(self.targets) == 1 else None
