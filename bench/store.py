"""MinIO on loopback, holding the series' files, and a relay that makes it seem distant."""

import contextlib
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import boto3
import data
from botocore.client import BaseClient
from botocore.config import Config
from engines import ACCESS_KEY, CACHE, SECRET_KEY

BUCKET = "lake"


@contextlib.contextmanager
def server(command: list[str], environment: dict[str, str]) -> Iterator[str]:
    """Runs a command whose last argument is to be its address, and yields that once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    with subprocess.Popen([*command, f"{host}:{port}"], env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            while not accepts(host, port):
                if process.poll() is not None:
                    sys.exit(f"{command[0]} ended before it listened")
                time.sleep(0.05)
            yield f"{host}:{port}"
        finally:
            process.terminate()


def accepts(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


@contextlib.contextmanager
def minio(folder: Path) -> Iterator[str]:
    environment = {
        "HOME": str(CACHE),
        "MINIO_ROOT_USER": ACCESS_KEY,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
    }
    with server([str(Path(sys.executable).with_name("minio")), "server", str(folder), "--quiet", "--address"], environment) as address:
        yield address


def client(address: str) -> BaseClient:
    patient = Config(retries={"max_attempts": 10})  # MinIO listens before it is ready.
    return boto3.client(
        "s3", "us-east-1", endpoint_url=f"http://{address}", aws_access_key_id=ACCESS_KEY, aws_secret_access_key=SECRET_KEY, config=patient
    )


@data.cached
def minio_drive(folder: Path) -> None:
    with minio(folder) as address:
        s3 = client(address)
        s3.create_bucket(Bucket=BUCKET)
        for source in (data.events(), data.daily()):
            for path in data.parts(source):
                s3.put_object(Bucket=BUCKET, Key=str(path.relative_to(source.parent)), Body=path.read_bytes())


@contextlib.contextmanager
def lake(delay_ms: int) -> Iterator[str]:
    """Yields the address of a store whose bucket has the folders `events` and `daily`."""
    with contextlib.ExitStack() as stack:
        address = stack.enter_context(minio(minio_drive()))
        client(address).head_bucket(Bucket=BUCKET)
        if delay_ms:
            address = stack.enter_context(server([str(CACHE / "bin/delay"), "-wait", f"{delay_ms}ms", "-target", address, "-listen"], {}))
        yield address
