"""A phone, or this computer's own browser, as the camera: its page, its routes, and the panel with its code."""
