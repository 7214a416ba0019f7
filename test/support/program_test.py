"""The lit format of test/programs: a program's standard output and exit code must equal those under `java`.

A program is one file, whose main class has the file's name. Comments that start a line configure it:

    // options: -Xmx32m -ea     JVM options, for `java` and for the compiler
    // args: one 'two words'    its arguments
    // env: NAME=value          its environment, at run time only
    // also: -Xint              one more build, with these further compiler options; may be repeated

Each run starts in an empty folder. The classes and the answer of `java` are kept until the file or the JDK changes.
"""

import difflib
import hashlib
import json
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

TIMEOUT_SECONDS = 600
SHOWN_LINES = 60


class Failure(Exception):
    """Holds the report of a failed test."""


@dataclass
class Outcome:
    exit_code: int
    output: str
    errors: str


def excerpt(lines: list[str]) -> str:
    return "\n".join(lines[:SHOWN_LINES] + ["..."] * (len(lines) > SHOWN_LINES))


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


class Program:
    def __init__(self, test: Any) -> None:
        self.config = test.config
        self.source = Path(test.getSourcePath())
        self.text = self.source.read_text(encoding="utf-8")
        self.folder = Path(test.getExecPath()).with_suffix("")
        self.classes = str(self.folder / "classes")
        package = re.search(r"^package ([\w.]+);", self.text, re.MULTILINE)
        self.main_class = f"{package[1]}.{self.source.stem}" if package else self.source.stem

    def header_lines(self, key: str) -> list[list[str]]:
        return [shlex.split(line) for line in re.findall(rf"^// {key}:(.*)$", self.text, re.MULTILINE)]

    def header(self, key: str) -> list[str]:
        return [word for line in self.header_lines(key) for word in line]

    def launch_line(self, flags: list[str]) -> list[str]:
        return [*self.header("options"), *flags, "-cp", self.classes, self.main_class]

    def execute(self, command: list[str], variables: dict[str, str]) -> Outcome:
        try:
            done = subprocess.run(
                command,
                cwd=emptied(self.folder / "run"),
                env=self.config.environment | variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
        except (subprocess.TimeoutExpired, OSError) as error:
            raise Failure(str(error)) from error
        output, errors = (data.decode(errors="backslashreplace") for data in (done.stdout, done.stderr))
        return Outcome(done.returncode, output, errors)

    def build(self, command: list[str]) -> None:
        outcome = self.execute(command, {})
        if outcome.exit_code != 0:
            raise Failure(f"$ {shlex.join(command)}\nexit code {outcome.exit_code}\n{outcome.errors}")

    def run(self, command: list[str]) -> Outcome:
        variables = dict(setting.split("=", 1) for setting in self.header("env"))
        return self.execute(command + self.header("args"), variables)

    def javac_options(self) -> list[str]:
        options = " ".join(self.header("options"))
        exports = [f"--add-exports={value}" for value in re.findall(r"--add-exports[= ](\S+)", options)]
        return exports + (["--enable-preview", "--source=25"] if "--enable-preview" in options else [])

    def expected(self) -> Outcome:
        """Compiles the classes and asks `java`, unless an earlier run has."""
        key = hashlib.sha256(self.text.encode() + (self.config.jdk / "release").read_bytes()).hexdigest()
        saved = self.folder / f"{key}.json"
        if not saved.exists():
            emptied(self.folder)
            self.build([*shlex.split(self.config.javac), *self.javac_options(), "-d", self.classes, str(self.source)])
            outcome = self.run([str(self.config.jdk / "bin/java"), *self.launch_line([])])
            if not outcome.output:
                raise Failure(f"The program prints nothing under java, so it shows nothing.\n{outcome.errors}")
            saved.write_text(json.dumps(vars(outcome)))
        return Outcome(**json.loads(saved.read_text()))

    def check(self, expected: Outcome, flags: list[str], on_vm: bool) -> None:
        tools = self.config.build_folder / "bin"
        binary = self.folder / "program"
        if on_vm:
            command = [str(tools / "jaotc-vm"), *self.launch_line(flags)]
            actual = self.run(command)
        else:
            command = [str(tools / "jaotc-c"), *self.config.target_flags, *self.launch_line(flags), "-o", str(binary)]
            self.build(command)
            actual = self.run([*self.config.emulator, str(binary)])
        if (actual.exit_code, actual.output) == (expected.exit_code, expected.output):
            binary.unlink(missing_ok=True)  # Only a binary that failed is worth its space.
            return
        lines = (outcome.output.split("\n") for outcome in (expected, actual))
        difference = list(difflib.unified_diff(next(lines), next(lines), "java", "jaotc-c", lineterm="", n=1))
        raise Failure(
            f"$ {shlex.join(command)}\nexit code {actual.exit_code}, under java {expected.exit_code}\n"
            f"{excerpt(difference)}\nstandard error:\n{excerpt(actual.errors.splitlines())}"
        )


class ProgramTest(lit.formats.FileBasedTest):
    def __init__(self, on_vm: bool, flags: list[str]) -> None:
        self.on_vm = on_vm
        self.flags = flags

    def execute(self, test: Any, _lit_config: Any) -> Any:
        program = Program(test)
        if test.config.emulator and "ProcessBuilder" in program.text:
            return lit.Test.Result(
                lit.Test.UNSUPPORTED, "qemu-user can neither start a target's program nor see exec fail"
            )
        try:
            expected = program.expected()
            for flags in [[], *program.header_lines("also")]:
                program.check(expected, self.flags + flags, self.on_vm)
        except Failure as failure:
            return lit.Test.Result(lit.Test.FAIL, str(failure))
        return lit.Test.Result(lit.Test.PASS)
