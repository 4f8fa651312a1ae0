"""The text of documents: txt, html, docx, odt and pdf."""
