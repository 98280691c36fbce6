"""Runs a module, as `python -m` does, in a process that can reach and listen on loopback only.

python fenced.py LOG MODULE ARGUMENT...

Each attempt at anything else is stopped and written to LOG. Whatever address the server is told
to listen on, it gets 127.0.0.1, so that even a test that fails exposes nothing.
"""

import runpy
import sys
from pathlib import Path

from streamlit.web.server.starlette import starlette_server

LOG = Path(sys.argv[1])


def fence(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else "localhost"
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1", "::1", "localhost"):
        with LOG.open("a") as log:
            print(event, host, file=log)
        raise OSError("This process is fenced in.")


bind = starlette_server._bind_socket
starlette_server._bind_socket = lambda _, *more: bind("127.0.0.1", *more)
LOG.touch()
sys.addaudithook(fence)
sys.path.remove(str(Path(__file__).parent))
sys.argv = sys.argv[2:]
runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
