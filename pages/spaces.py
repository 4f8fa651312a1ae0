"""Choose, build, import and explore spaces."""

import streamlit as st

from rubricspace.ui import show
from rubricspace.ui.spaces import exploring, listing, making

TABS = {
    "Your spaces": listing.draw,
    "Build from text": making.build_form,
    "Import word vectors": making.import_form,
    "Explore": exploring.draw,
}

show.header(
    "Spaces",
    "A space is what Rubricspace knows about the meaning of words. The default suits most assignments.",
)
with st.container():
    making.jobs(home="Your spaces")
show.tabs(TABS, making.TAB, in_address=True)
