"""Make a server on this machine seem far away."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from urllib.parse import urlsplit


def delayed(url: str, seconds: float) -> str:
    """Return another address for `url`, at which every byte takes `seconds` longer each way."""
    listener = socket.create_server(("127.0.0.1", 0))

    def accept() -> None:
        while True:
            near, _ = listener.accept()
            far = socket.create_connection(("127.0.0.1", urlsplit(url).port))
            for source, sink in (near, far), (far, near):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                on_the_way: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
                threading.Thread(target=take, args=(source, on_the_way), daemon=True).start()
                threading.Thread(target=give, args=(sink, on_the_way), daemon=True).start()

    def take(source: socket.socket, on_the_way: SimpleQueue[tuple[float, bytes]]) -> None:
        with suppress(OSError):
            while data := source.recv(2**20):
                on_the_way.put((time.monotonic() + seconds, data))
        on_the_way.put((0, b""))

    def give(sink: socket.socket, on_the_way: SimpleQueue[tuple[float, bytes]]) -> None:
        with suppress(OSError):
            for due, data in iter(on_the_way.get, (0, b"")):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    threading.Thread(target=accept, daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}/"
