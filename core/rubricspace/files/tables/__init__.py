"""Tables: csv and workbooks, their titles, columns and cells."""
