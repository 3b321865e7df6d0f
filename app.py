"""The dashboard. Start it with `pisti`, or with `streamlit run app.py`."""

import streamlit as st

from dashboard.routes import MIDDLEWARE, ROUTES, lifespan
from dashboard.surface import main

app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
