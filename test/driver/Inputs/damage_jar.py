"""Changes random bytes of a jar, and checks that reading it either works or ends in one error message."""

import random
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
directory = original.index(b"PK\1\2")
chance = random.Random(1)
refused = 0

for attempt in range(int(sys.argv[2])):
    damaged = bytearray(original)
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(chance.choice([0, directory]), len(damaged))
        damaged[at : at + 4] = chance.choice([b"\xff" * 4, bytes(4), chance.randbytes(4)])
    Path("random.jar").write_bytes(damaged)
    done = subprocess.run(["jaotc-archive", "random.jar", "class=p/Edition"], capture_output=True, check=False)
    if (done.returncode, done.stderr.count(b"jaotc-c: error: ")) not in [(0, 0), (1, 1)]:
        sys.exit(f"attempt {attempt}: exit code {done.returncode}: {done.stderr!r}")
    refused += done.returncode

if not refused:
    sys.exit("no damage was noticed")
