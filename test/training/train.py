"""Writes stdlib/library_profile.txt from the programs in this folder. Usage: train.py COMPILER JDK"""

import collections
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = "jaotc-profile 1\n# Written by `./dev train`. Each training program has the same total count.\n"
TOTAL = 200_000_000
LEAST_COUNT = 300  # A method that counted less says little about its branches.

# For each site, the counts by way (a number) or by receiver (a class, or "" for the others).
Sites = list[collections.Counter[int | str]]


def record(compiler: str, jdk: Path, main: str, options: list[str], arguments: list[str]) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        for command in (
            [str(jdk / "bin/javac"), "-d", "classes", str(HERE / f"{main}.java")],
            [compiler, "--pgo-instrument", *options, "-cp", "classes", main, "-o", "program"],
            ["./program", *arguments],
        ):
            subprocess.run(command, cwd=folder, check=True)
        lines = Path(folder, "default.jprof").read_text().splitlines()[1:]
    return [line.split("\t") for line in lines]


def base_classes(jdk: Path) -> set[str]:
    listing = subprocess.check_output([jdk / "bin/jimage", "list", jdk / "lib/modules"], text=True)
    module = listing.split("Module: java.base\n")[1].split("Module:")[0]
    return {entry.removesuffix(".class") for entry in module.split()}


def parse_site(text: str, scale: float, known: set[str]) -> collections.Counter[int | str]:
    counts: collections.Counter[int | str] = collections.Counter()
    for way, tally in enumerate(text.split(";")[:-1]):
        count, _, name = tally.partition("=")
        receiver = name if name.split("$$")[0] in known else ""
        counts[receiver if "=" in text or text.count(";") == 1 else way] += round(int(count) * scale)
    return counts


def rounded(count: int) -> int:
    return int(float(f"{count:.2g}"))


def format_site(counts: collections.Counter[int | str]) -> str:
    if counts.total() == 0:
        return ""
    return "".join(
        f"{rounded(n)}={key};" if key and isinstance(key, str) else f"{rounded(n)};" for key, n in counts.items()
    )


def main() -> None:
    compiler, jdk = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2])
    known = base_classes(jdk)
    tool_options = [f"-Djava.home={jdk}", "--add-modules=jdk.compiler,jdk.jdeps,jdk.jartool"]
    entries: collections.Counter[str] = collections.Counter()
    sites: dict[str, Sites] = {}
    for rows in record(compiler, jdk, "Everyday", [], []), record(compiler, jdk, "Tools", tool_options, [str(HERE)]):
        rows = [row for row in rows if row[0].split(".")[0].split("$$")[0] in known and row[1] != "0"]
        scale = TOTAL / sum(int(row[2]) + sum(parse_site(site, 1, known).total() for site in row[3:]) for row in rows)
        for name, shape, count, *texts in rows:
            entries[f"{name}\t{shape}"] += round(int(count) * scale)
            for merged, text in zip(
                sites.setdefault(f"{name}\t{shape}", [collections.Counter() for _ in texts]), texts, strict=True
            ):
                merged.update(parse_site(text, scale, known))
    lines = [
        "\t".join([method, str(rounded(count)), *map(format_site, sites[method])]).rstrip("\t") + "\n"
        for method, count in sorted(entries.items())
        if count + sum(site.total() for site in sites[method]) >= LEAST_COUNT
    ]
    (HERE.parent.parent / "stdlib/library_profile.txt").write_text(HEADER + "".join(lines))


if __name__ == "__main__":
    main()
