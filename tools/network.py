"""Make a server on this machine seem far away, over a connection that can fail."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from urllib.parse import urlsplit

Queue = SimpleQueue[tuple[float, bytes]]


class Network:
    """Every byte takes `delay` seconds each way, or is dropped while it `is_losing`."""

    def __init__(self, delay: float = 0) -> None:
        self.delay, self.is_losing = delay, False
        self._sockets: list[socket.socket] = []

    def to(self, url: str) -> str:
        """Return another address for `url`, which is reached through this network."""
        listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self._accept, args=(listener, url), daemon=True).start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}/"

    def reconnect(self) -> None:
        """Break every connection, and let new ones work."""
        broken, self._sockets = self._sockets, []
        for end in broken:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self.is_losing = False

    def _accept(self, listener: socket.socket, url: str) -> None:
        while True:
            near, _ = listener.accept()
            try:
                far = socket.create_connection(("127.0.0.1", urlsplit(url).port))
            except OSError:  # the server has stopped
                return
            self._sockets += near, far
            for source, sink in (near, far), (far, near):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                on_the_way = Queue()
                threading.Thread(target=self._take, args=(source, on_the_way), daemon=True).start()
                threading.Thread(target=self._give, args=(sink, on_the_way), daemon=True).start()

    def _take(self, source: socket.socket, on_the_way: Queue) -> None:
        with suppress(OSError):
            while data := source.recv(2**20):
                if not self.is_losing:
                    on_the_way.put((time.monotonic() + self.delay, data))
        on_the_way.put((0, b""))

    def _give(self, sink: socket.socket, on_the_way: Queue) -> None:
        with suppress(OSError):
            for due, data in iter(on_the_way.get, (0, b"")):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
