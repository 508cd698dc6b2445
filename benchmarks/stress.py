"""Writers and readers on one store, killed at random moments, and then a full disk: python benchmarks/stress.py

Each write stores a note and two facts. It is acknowledged by a line in a file once `remember` has returned.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hoptrail.api import Hoptrail
from hoptrail.domain.errors import StoreError

os.environ |= {"LANCEDB_LOG": "off", "OPENBLAS_NUM_THREADS": "1"}


def write_one(hoptrail, name):
    hoptrail.remember(f"Entry {name} is whole.", facts=[(name, "first_half", "entry"), (name, "second_half", "entry")])


def check(hoptrail, acknowledged):
    """Every acknowledged write is there, and none is there in part."""
    status = hoptrail.status()
    assert status.facts == 2 * status.passages, f"half a write: {status.facts} facts, {status.passages} passages"
    assert status.passages >= len(acknowledged)
    for name in acknowledged:
        assert hoptrail.search(name).total == 3, f"{name} was acknowledged and is lost"
    assert hoptrail.find_evidence("Which entry is whole?").passages


def acknowledged(folder):
    return (folder / "acknowledged").read_text().split("\n")[:-1]


def writer(folder):
    hoptrail = Hoptrail(folder / "store")
    for number in itertools.count():
        write_one(hoptrail, name := f"w{os.getpid()}x{number}")
        with (folder / "acknowledged").open("a") as file:
            file.write(f"{name}\n")


def reader(folder):
    hoptrail = Hoptrail(folder / "store")
    while True:
        check(hoptrail, acknowledged(folder)[-3:])
        time.sleep(0.05)


def with_kills(folder, processes, kills):
    def start(role):
        return role, subprocess.Popen([sys.executable, __file__, f"--role={role}", f"--folder={folder}"])

    chance = random.Random(0)
    running = [start(role) for role in ("writer", "reader") for _ in range(processes)]
    try:
        for _ in range(kills):
            # Wait for a write to land, so that the kills fall among writes and not among imports.
            before = len(acknowledged(folder))
            while len(acknowledged(folder)) == before:
                assert all(process.poll() is None for _, process in running), "a process failed by itself"
                time.sleep(0.01)
            time.sleep(chance.uniform(0, 0.5))
            role, process = running.pop(chance.randrange(len(running)))
            assert process.poll() is None, "a process failed by itself"
            process.kill()
            process.wait()
            running.append(start(role))
    finally:
        for _, process in running:
            process.kill()
            process.wait()
    check(Hoptrail(folder / "store"), acknowledged(folder))
    print(
        f"{kills} kills among {processes} writers and {processes} readers: "
        f"all {len(acknowledged(folder))} acknowledged writes are whole."
    )


def with_failing_writes(hoptrail, folder, restrict, lift, steps):
    """Gives the store a little more room at each step, so that the write fails at a different point each time."""
    names, failures = acknowledged(folder), 0
    for step in steps:
        restrict(step)
        try:
            write_one(hoptrail, name := f"room{step}")
            names.append(name)
        except StoreError:
            failures += 1
        finally:
            check(hoptrail, names[-5:])
            lift()
    write_one(hoptrail, "afterwards")
    check(hoptrail, [*names, "afterwards"])
    assert failures, "no write failed, so this showed nothing"
    return f"{failures} of {len(steps)} writes were refused with a clear error, and nothing was lost."


def with_small_files(folder):
    """A limit on the size of files fails writes as a full disk does, and needs no privileges."""
    import resource

    def limit(size):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    steps = [0, 2**8, 2**11, 2**14, 2**17, 2**20, 2**24, 2**25]
    print(
        "Limited file size:",
        with_failing_writes(Hoptrail(folder / "store"), folder, limit, lambda: limit(resource.RLIM_INFINITY), steps),
    )


def with_full_disk(folder):
    def fill(room):
        with (folder / "filler").open("wb") as file:
            disk = os.statvfs(folder)
            os.posix_fallocate(file.fileno(), 0, disk.f_bavail * disk.f_frsize - room)

    steps = [0, *(int(4096 * 1.4**power) for power in range(29))]
    print(
        "Full disk:", with_failing_writes(Hoptrail(folder / "store"), folder, fill, (folder / "filler").unlink, steps)
    )


def prepared(scratch):
    write_one(Hoptrail(Path(scratch, "store")), "start")
    Path(scratch, "acknowledged").write_text("start\n")
    return Path(scratch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--processes", type=int, default=4, help="writers, and as many readers")
    parser.add_argument("--small-disk", help="a small file system that may be filled, such as a tmpfs of 128 MB")
    parser.add_argument("--role", choices=["writer", "reader"], help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.role:
        {"writer": writer, "reader": reader}[options.role](options.folder)
    with tempfile.TemporaryDirectory() as scratch:
        with_kills(prepared(scratch), options.processes, options.kills)
        if os.name == "posix":
            with_small_files(Path(scratch))
    if options.small_disk:
        with tempfile.TemporaryDirectory(dir=options.small_disk) as scratch:
            with_full_disk(prepared(scratch))
