"""What every other package uses: errors, settings, curves, colours, files and the clock."""
