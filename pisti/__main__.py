"""`python -m pisti` is the `pisti` command."""

from pisti.cli import main

main()
