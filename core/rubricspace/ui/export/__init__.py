"""The parts of the Export page."""

from rubricspace.ui.export.downloads import documents, marks_table, progress, whole_assignment
from rubricspace.ui.export.exam import exam_totals
from rubricspace.ui.export.writeback import gradebook

__all__ = ["documents", "exam_totals", "gradebook", "marks_table", "progress", "whole_assignment"]
