"""The demo's art, for a game that imports `pyrefx.demo`."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("pyrefx.demo")
