"""Streamlit pages that draw a snapshot of the table and send it commands."""
