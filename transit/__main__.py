"""`python -m transit` is the `transit` command."""

from transit.cli import main

if __name__ == "__main__":
    main()
