"""Runs the programs and database servers that mojiscope's output is tried on."""

import getpass
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Debian keeps the servers out of a user's path.
os.environ["PATH"] += ":".join(["", "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


@contextmanager
def mariadb_server(folder: Path) -> Iterator[list[str]]:
    """Yields the options that connect to it. It listens on a socket in `folder` alone."""
    server_options = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
    run("mariadb-install-db", *server_options, "--auth-root-authentication-method=normal")
    socket = f"--socket={folder}/socket"
    log = folder / "server.log"
    command = ["mariadbd", *server_options, socket, "--skip-networking", f"--log-error={log}"]
    with subprocess.Popen(command) as server:
        try:
            client = ["--no-defaults", socket, "--user=root", "--default-character-set=utf8mb4"]
            ping = ["mariadb-admin", *client, "ping"]
            while subprocess.run(ping, capture_output=True, check=False).returncode:
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            yield client
        finally:
            server.terminate()


@contextmanager
def postgresql_server(folder: Path) -> Iterator[list[str]]:
    """Yields the options that connect to it. It listens on a socket in `folder` alone."""
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        shutil.chown(folder, user)

    def control(*command: str | Path) -> None:
        subprocess.run(command, user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)

    data = folder / "data"
    control("initdb", "--no-sync", "--auth=trust", "--username=owner", "--locale=C", "-E", "UTF8", data)
    options = f"-c listen_addresses= -c unix_socket_directories={folder} -c fsync=off"
    control("pg_ctl", "-D", data, "-l", folder / "server.log", "-o", options, "start")
    try:
        yield [f"--host={folder}", "--username=owner"]
    finally:
        control("pg_ctl", "-D", data, "-m", "immediate", "stop")
