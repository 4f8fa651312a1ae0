"""The instructor's app, and the guards around it. Its pages are listed in `rubricspace.ui.shell`."""

import streamlit as st
from starlette.middleware import Middleware

from rubricspace.ui import access, errors, preload, server


def main() -> None:
    with preload.paused():
        from rubricspace.ui import shell  # the server listens before the core is imported

        shell.draw()


app = st.App(
    main,
    middleware=[
        Middleware(access.OwnSiteOnly),
        Middleware(access.PasswordGate),
        Middleware(access.TellBrowsersApart),
    ],
    lifespan=server.lifespan,
    on_script_error=errors.report,
)

if __name__ == "__main__":
    main()
