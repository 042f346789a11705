"""Starts worker processes, and frames the messages that they exchange with their parent.

A worker is a fresh interpreter that imports one module of pyrefx and calls its `serve` function.
Unlike `multiprocessing`, it never imports the user's script, which so needs no `__main__` guard.

A message is a pickle, after a header that holds the pickle's length.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, BinaryIO

HEADER_BYTES = 8

_SCRIPT = """
import sys
sys.path[:] = sys.argv[1].split({separator!r})
{before_import}
from {module} import serve
serve(*sys.argv[2:])
"""


def can_start_python() -> bool:
    """Whether `sys.executable` is Python. In a frozen or embedded program, it is the program."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and not hasattr(sys, "frozen")


def command(module: str, before_import: str = "") -> list[str]:
    """The command line that calls `serve` in `module`, with any arguments that are appended.

    The worker finds modules just where this process does. `before_import` is code to run first.
    """
    script = _SCRIPT.format(separator=os.pathsep, before_import=before_import, module=module)
    return [sys.executable, "-P", "-c", script, os.pathsep.join(map(str, sys.path))]


def start(command_line: Sequence[str], *, with_pipes: bool = False) -> "subprocess.Popen[bytes]":
    """Start a worker that prints nothing and has no console window.

    `with_pipes` connects its standard input and output to this process, to carry messages.
    """
    stream = subprocess.PIPE if with_pipes else subprocess.DEVNULL
    return subprocess.Popen(
        command_line,
        stdin=stream,
        stdout=stream,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def open_parent_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In a worker, the pipes from and to its parent.

    They are taken off the standard streams, so that nothing a library prints corrupts a message.
    """
    from_parent, to_parent = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return from_parent, to_parent


def encode(message: Any) -> bytes:
    """The header and the body of a message."""
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(body).to_bytes(HEADER_BYTES) + body


def body_length(header: bytes | bytearray | memoryview) -> int:
    return int.from_bytes(header)


def decode(body: bytes | bytearray | memoryview) -> Any:
    return pickle.loads(body)


def send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(encode(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Wait for the next message. Raises `EOFError` if the pipe closes before it is complete."""
    return decode(_read_exactly(pipe, body_length(_read_exactly(pipe, HEADER_BYTES))))


def _read_exactly(pipe: IO[bytes], length: int) -> bytes:
    data = pipe.read(length)
    if len(data) < length:
        raise EOFError
    return data
