"""Transitions from one picture to another."""
