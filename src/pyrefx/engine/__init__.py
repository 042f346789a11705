"""What every effect is built from: its description, its plan and its pool of instances."""
