"""The subcommands. Each module here is one, and is found by its name.

Its docstring is the help text, `add_arguments(parser)` declares its arguments, and `run(arguments)` returns
what to print. All of them load for every run, so they reach the library through `rparity`'s lazy names.
"""
