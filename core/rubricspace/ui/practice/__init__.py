"""The students' practice page and its server, and the teacher's Practice page."""
