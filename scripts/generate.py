"""Writes kozyr.v1 from proto/. With --check, only says whether it is current."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = Path("kozyr/v1")


def generate() -> dict[str, str]:
    protos = sorted((ROOT / "proto" / PACKAGE).glob("*.proto"))
    with TemporaryDirectory() as out:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
        services = [proto for proto in protos if proto.stem.endswith("_service")]
        subprocess.run([*protoc, f"--python_out={out}", f"--pyi_out={out}", *protos], check=True)
        subprocess.run([*protoc, f"--grpc_python_out={out}", *services], check=True)
        return {file.name: file.read_text() for file in (Path(out) / PACKAGE).glob("[!_]*.py*")}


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
