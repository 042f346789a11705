"""Runs in a frozen program before its script, and lets the executable serve as a compile helper.

A helper ends here, so the game's script never starts in one. See `native/compile_workers.py`.
"""


def _pyrefx() -> None:
    import os
    import sys

    flag = "--pyrefx-compile-helper"
    if sys.argv[1:2] == [flag]:
        try:
            from pyrefx.native.compile_workers import serve

            serve(*sys.argv[2:])
        finally:
            os._exit(1)  # an exception would open PyInstaller's error dialog
    vars(sys)["_pyrefx_helper_flag"] = flag


_pyrefx()
del _pyrefx
