"""A text's claims: short sentences that each state one idea and can be understood alone."""

from rubricspace.studies.design.claims.cutting import LISTS, PAIRS, PLAIN
from rubricspace.studies.design.claims.text import Claim, claims_by_sentence, claims_of

__all__ = ["LISTS", "PAIRS", "PLAIN", "Claim", "claims_by_sentence", "claims_of"]
