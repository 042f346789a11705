"""Loads, writes, overrides and imports effect files."""
