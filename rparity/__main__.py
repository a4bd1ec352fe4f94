"""`python -m rparity` is the `rparity` command."""

from rparity.cli import main

if __name__ == "__main__":
    main()
