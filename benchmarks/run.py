"""Prints every figure of docs/performance.md. Name suites to run only those."""

import importlib
import sys

from harness import machine

SUITES = (
    "fields",
    "particles",
    "smoke",
    "maps",
    "worlds",
    "filters",
    "hosts",
    "export",
    "pixel_art",
    "startup",
)

if __name__ == "__main__":
    print(machine())
    for suite in sys.argv[1:] or SUITES:
        importlib.import_module(suite).run()
