"""Configures lit. Run `./dev lit [PATH...]`, or lit itself, after a build.

--param build=DIR    the build folder (default: build)
--param runner=vm    run the tests of programs/ on jaotc-vm, without compiling them
--param flags=FLAGS  more options for the compiler in those tests
--param target=TRIPLE  build the tests of programs/ and cross/ for this installed target, and run them under qemu
--param slow=1       also run the tests that take minutes or need the network

RUN lines can name every program in build/bin, and LLVM's FileCheck, not, count and split-file.
They also have %java, %javac, %jar, %jdk (its folder), %build (the build folder) and %python.
"""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any
lit_config: Any

source = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", source.parent / "build")).resolve()
if not (build / "CMakeCache.txt").exists():
    lit_config.fatal(f"{build} is not a build folder; run ./dev build")
cmake = dict(re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))
jdk = Path(cmake["JDK_HOME"])
sys.path.insert(0, str(source / "support"))

config.name = "jaotc-c"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test", ".java", ".ir", ".j"]
config.excludes = ["Inputs", "bench", "support", "tools", "training"]
config.test_source_root = str(source)
config.test_exec_root = str(build / "test" / "work")
config.build_folder = build
config.jdk = jdk

config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), cmake["LLVM_ROOT"] + "/bin", config.environment["PATH"]]),
    JAVA_HOME=str(jdk),
    LC_ALL="C.UTF-8",
    PYTHONPATH=str(source / "support"),
)
config.environment.update({name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME") if name in os.environ})

# These tools run too briefly for HotSpot's optimising compiler to pay.
quick = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC"
config.javac = f"{jdk}/bin/javac {quick} -g -proc:none -encoding UTF-8"
config.substitutions += [
    ("%javac", config.javac),
    ("%java", f"{jdk}/bin/java"),
    ("%jar", f"{jdk}/bin/jar {quick}"),
    ("%build", str(build)),
    ("%jdk", str(jdk)),
    ("%python", sys.executable),
]

if lit_config.params.get("slow"):
    config.available_features.add("slow")
if os.geteuid() == 0 and not os.statvfs(build).f_flag & os.ST_NOSUID:
    config.available_features.add("root")

target = lit_config.params.get("target", "")
cpu = target.partition("-")[0]
sysroot = build / "lib/jaotc-c" / target / "sysroot"
config.target_flags = ["--target", target] if target else []
config.emulator = [f"qemu-{cpu}", "-L", str(sysroot)] if target else []
static_emulator = f"qemu-{cpu}-static" if target else ""
config.substitutions += [
    ("%{target}", " ".join(config.target_flags)),
    ("%{run}", " ".join(config.emulator)),
    ("%{run-static}", static_emulator),
    ("%{sysroot}", str(sysroot)),
    ("%{cpu}", cpu),
]
if target:
    config.available_features |= {"cross", cpu}
if os.geteuid() == 0 and (not target or shutil.which(static_emulator)):
    config.available_features.add("empty-root")
