"""The first program in a container: `enter.py HOST:PORT,... COMMAND...`.

It listens on the addresses inside the container's empty network, hands those sockets to the
relay outside, and becomes the command.
"""

import os
import socket
import sys

HANDOVER = "/run/network.sock"

if __name__ == "__main__":
    addresses = [each.split(":") for each in sys.argv[1].split(",")]
    listeners = [socket.create_server((host, int(port))) for host, port in addresses]
    with socket.socket(socket.AF_UNIX) as relay:
        relay.connect(HANDOVER)
        socket.send_fds(relay, [b"%d" % os.getpid()], [each.fileno() for each in listeners])
    os.execvp(sys.argv[2], sys.argv[2:])
