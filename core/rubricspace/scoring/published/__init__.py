"""The papers' methods and their basis, as plain formulas."""
