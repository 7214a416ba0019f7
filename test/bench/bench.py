"""Measures jaotc-c beside HotSpot, on an otherwise idle machine. Run it as `./dev bench [PART...]`."""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

HERE = Path(__file__).resolve().parent
RUNS = 3


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    errors: str


def run(command: list[str], cache: Path | None = None) -> Run:
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)} if cache else None
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], env=environment, capture_output=True, text=True, check=True)
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000, done.stdout, done.stderr)


@dataclass
class Tools:
    compiler: str
    jdk: Path

    def javac(self, folder: str, *sources: Path) -> None:
        subprocess.run([self.jdk / "bin/javac", "-d", folder, *sources], check=True)

    def java(self, main: str, *arguments: str) -> list[str]:
        return [str(self.jdk / "bin/java"), "-cp", main, main, *arguments]

    def build(self, main: str, *flags: str, cache: Path | None = None) -> Run:
        return run([self.compiler, *flags, "-cp", main, main, "-o", "program"], cache)


def milliseconds(command: list[str]) -> float:
    run(["hyperfine", "-N", "--warmup=5", "--export-json=times.json", shlex.join(command)])
    return float(json.loads(Path("times.json").read_text())["results"][0]["median"]) * 1000


def startup(tools: Tools) -> None:
    print("| Program | Flags | Time | HotSpot | Peak memory | File | Build |")
    examples = HERE.parent.parent / "examples"
    for source, arguments in (HERE / "startup/Hello.java", []), (examples / "LineCount.java", [str(examples)]):
        tools.javac(source.stem, source)
        hotspot = milliseconds(tools.java(source.stem, *arguments))
        for flags in [], ["--static"], ["-Os", "--trim"]:
            tools.build(source.stem, *flags)
            built, command = tools.build(source.stem, *flags), ["./program", *arguments]
            print(
                f"| {source.stem} | {' '.join(flags)} | {milliseconds(command):.2f} ms | {hotspot:.0f} ms "
                f"| {run(command).megabytes:.1f} MB | {Path('program').stat().st_size / 1e6:.1f} MB "
                f"| {built.seconds:.2f} s, {built.megabytes:.0f} MB |"
            )


def warm_time(command: list[str], expected: str) -> float:
    """The median, over several processes, of the median of each one's later rounds."""
    times = []
    for result in (run(command) for _ in range(RUNS)):
        if result.output != expected:
            raise SystemExit(f"{command[0]} printed {result.output!r}, not {expected!r}")
        rounds = [int(n) for n in re.findall(r"^round (\d+)$", result.errors, re.MULTILINE)]
        times.append(median(rounds[len(rounds) // 2 :]))
    return median(times)


def throughput(tools: Tools) -> None:
    print("| Program | Speed, HotSpot = 1 | With a profile |")
    rows = []
    for source in sorted((HERE / "throughput").glob("*.java")):
        main = source.stem
        tools.javac(main, source)
        expected = run(tools.java(main)).output
        hotspot = warm_time(tools.java(main), expected)
        tools.build(main, "--pgo-instrument")
        run(["./program"])
        ratios = []
        for flags in [], ["--pgo=default.jprof"]:
            tools.build(main, *flags)
            ratios.append(hotspot / warm_time(["./program"], expected))
        rows.append(ratios)
        print(f"| {main} | {ratios[0]:.2f} | {ratios[1]:.2f} |", flush=True)
    print("| Geometric mean | {:.2f} | {:.2f} |".format(*map(geometric_mean, zip(*rows, strict=True))))


def generated_class(index: int, count: int, choices: random.Random) -> str:
    """About 5 KB of bytecode, which calls two further classes."""
    methods = [
        f"""  int m{m}(int x, java.util.List<String> list) {{
    for (int i = 0; i < data.length; i++) x = x * {choices.randrange(3, 999)} + data[i];
    if (x % {choices.randrange(2, 50)} == 0) list.add("v" + x + name);
    switch (x & 3) {{ case 0 -> total += x; case 1 -> data[x & 7] ^= {m}; default -> name = name.trim(); }}
    return {f"m{m + 1}(x, list)" if m < 32 else "x + list.size()"};
  }}"""
        for m in range(33)
    ]
    calls = "".join(f" + new C{child}().run()" for child in (2 * index + 1, 2 * index + 2) if child < count)
    fields = 'int[] data = new int[8]; long total; String name = "n";'
    run_method = f"int run() {{ return m0({index}, new java.util.ArrayList<>()){calls}; }}"
    return f"class C{index} {{\n  {fields}\n  {run_method}\n" + "\n".join(methods) + "\n}\n"


def scaling(tools: Tools) -> None:
    print("| Bytecode | First build | Peak memory |")
    with tempfile.TemporaryDirectory() as cache:
        for count in 1, 100, 1000:  # The first fills the cache with the library.
            main, choices = f"Generated{count}", random.Random(count)
            source = Path(f"{main}.java")
            classes = "".join(generated_class(index, count, choices) for index in range(count))
            entry = "public static void main(String[] a) { System.out.println(new C0().run()); }"
            source.write_text(f"public class {main} {{ {entry} }}\n{classes}")
            tools.javac(main, source)
            built = tools.build(main, cache=Path(cache))
            if run(["./program"]).output != run(tools.java(main)).output:
                raise SystemExit(f"{main} printed something else than under java")
            label = f"{count * 0.005:g} MB" if count > 1 else "The library"
            print(f"| {label} | {built.seconds:.1f} s | {built.megabytes:.0f} MB |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (startup, throughput, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", type=Path)
    parser.add_argument("jdk", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    tools = Tools(str(arguments.compiler.resolve()), arguments.jdk)
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            print(f"\n{name}")
            parts[name](tools)


if __name__ == "__main__":
    main()
