"""Runs clang-tidy on every source of a build folder, except those that passed with the very same input."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]


def input_hash(entry: dict[str, str], flags: list[str], salt: str) -> str:
    """Covers the flags, and the source with every header of ours that it includes."""
    listed = subprocess.run(
        ["clang", "--driver-mode=g++", *flags, "-MM"], cwd=entry["directory"], capture_output=True, check=True
    )
    digest = hashlib.sha256((salt + " ".join(flags)).replace(str(PROJECT), "").encode())
    for name in shlex.split(listed.stdout.decode().replace("\\\n", ""))[1:]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def main() -> int:
    build, toolchain, passed = map(Path, sys.argv[1:])
    passed.mkdir(parents=True, exist_ok=True)
    salt = subprocess.check_output(["clang-tidy", "--version"], text=True) + (PROJECT / ".clang-tidy").read_text()

    def check(entry: dict[str, str]) -> bool:
        # Clang cannot read GCC's precompiled header, and needs to be shown GCC's libraries.
        words = shlex.split(entry["command"])[1:]
        joined = re.sub(r"-fno-tree-pre\0|-include\0[^\0]*cmake_pch[^\0]*\0|-o\0[^\0]*\0-c\0", "", "\0".join(words))
        flags = [*joined.split("\0"), f"-isystem{toolchain}/include", f"--gcc-toolchain={toolchain}"]
        stamp = passed / input_hash(entry, flags, salt)
        if stamp.exists():
            return True
        flags.remove(entry["file"])
        done = subprocess.run(["clang-tidy", "--quiet", entry["file"], "--", *flags], capture_output=True, text=True)
        if done.returncode == 0:
            stamp.touch()
        else:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    entries = json.loads((build / "compile_commands.json").read_text())
    ours = [entry for entry in entries if not Path(entry["file"]).is_relative_to(build.resolve())]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, ours))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
