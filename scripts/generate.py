"""Writes kozyr.v1 from proto/. With --check, only says whether it is current."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = Path("kozyr/v1")


def generate() -> dict[str, str]:
    protos = sorted((ROOT / "proto" / PACKAGE).glob("*.proto"))
    # protoc finds the Connect plugin on PATH.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with TemporaryDirectory() as out:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
        messages = [f"--python_out={out}", f"--pyi_out={out}"]
        services = [
            f"--grpc_python_out={out}",
            f"--connectrpc_out={out}",
            "--connectrpc_opt=protobuf=google,io=async",
        ]
        for outputs, files in (messages, protos), (services, filter(has_service, protos)):
            command = [*protoc, *outputs, *map(str, files)]
            subprocess.run(command, check=True, env={**os.environ, "PATH": path})
        return {file.name: file.read_text() for file in (Path(out) / PACKAGE).glob("[!_]*.py*")}


def has_service(proto: Path) -> bool:
    return proto.stem.endswith("_service")


def main() -> None:
    fresh = generate()
    home = ROOT / "server" / PACKAGE
    committed = {file.name: file.read_text() for file in home.glob("[!_]*.py*")}
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    if stale and "--check" in sys.argv:
        sys.exit(f"Out of date: {', '.join(stale)}. Run `make generate`.")
    for name in stale:
        if name in fresh:
            (home / name).write_text(fresh[name])
        else:
            (home / name).unlink()


if __name__ == "__main__":
    main()
