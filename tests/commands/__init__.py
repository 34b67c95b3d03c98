"""`transit plan` and the frame of the command."""
