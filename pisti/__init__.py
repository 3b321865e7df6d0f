"""The application: the live table, the store and the command line."""
