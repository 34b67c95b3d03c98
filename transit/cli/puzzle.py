"""`transit puzzle`: the search core on small, classic problems."""

import typer

app = typer.Typer(help="Solve puzzles with the same search core that plans journeys.", no_args_is_help=True)
