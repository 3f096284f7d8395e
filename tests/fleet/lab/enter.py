"""The first program in a sandbox: `enter.py HANDOVER HOST:PORT,... COMMAND...`.

It listens on the addresses inside the sandbox's empty network, hands those sockets to the relay
outside, and becomes the command. A child stays behind, to let the relay connect inwards.
"""

import os
import socket
import sys

if __name__ == "__main__":
    handover, addresses, *command = sys.argv[1:]
    pairs = [each.split(":") for each in addresses.split(",")]
    listeners = [socket.create_server((host, int(port))) for host, port in pairs]
    with socket.socket(socket.AF_UNIX) as relay:
        relay.connect(handover)
        socket.send_fds(relay, [b"%d" % os.getpid()], [each.detach() for each in listeners])
        if os.environ.get("LAB_SERVES") and not os.fork():
            # A socket stays in the network in which it was made.
            while relay.recv(1):
                with socket.socket() as fresh:
                    socket.send_fds(relay, [b"."], [fresh.fileno()])
            sys.exit()
    os.execvp(command[0], command)
