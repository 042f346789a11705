"""The parts of the sprite sheet reader. `formats.aseprite.read` puts them together."""
