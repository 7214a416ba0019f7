"""Writes odd and broken jars into the current folder. Its argument is a folder with the classes of Classes.java."""

import io
import sys
import warnings
import zipfile
from pathlib import Path

Entries = list[tuple[str, bytes]]

MAIN = Path(sys.argv[1], "p/Main.class").read_bytes()
EDITION = Path(sys.argv[1], "p/Edition.class").read_bytes()


def jar(entries: Entries, method: int = zipfile.ZIP_DEFLATED, comment: bytes = b"") -> bytes:
    output = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(output, "w", method) as archive:
        archive.comment = comment
        for name, contents in entries:
            archive.writestr(zipfile.ZipInfo(name), contents, method)
    return output.getvalue()


def manifest(text: str) -> tuple[str, bytes]:
    return "META-INF/MANIFEST.MF", text.encode()


def edition(label: str, folder: str = "") -> tuple[str, bytes]:
    """The class p.Edition, with four other characters in its string."""
    return f"{folder}p/Edition.class", EDITION.replace(b"edition:????", f"edition:{label}".encode())


def application(more_manifest: str = "", main: bytes = MAIN) -> Entries:
    return [manifest(f"Main-Class: p.Main\n{more_manifest}"), ("p/Main.class", main)]


def with_zip64(entries: Entries) -> bytes:
    limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 100  # type: ignore[misc]
    try:
        return jar(entries)
    finally:
        zipfile.ZIP64_LIMIT = limit  # type: ignore[misc]


def with_damaged_stream(data: bytes, name: bytes) -> bytes:
    start = data.index(name) + len(name)
    return data[:start] + b"\x07" + data[start + 1 :]


PLAIN = jar([*application(), edition("only")])
RELEASES = [edition("base"), *(edition(f"v{n:03}", f"META-INF/versions/{n}/") for n in (9, 26, 17))]
FILES = {
    "plain.jar": PLAIN,
    "stored.jar": jar([*application(), edition("only")], zipfile.ZIP_STORED),
    "script.jar": b"#!/bin/sh\nexit 1\n" + PLAIN,
    "zip64.jar": with_zip64([*application(), edition("only")]),
    "comment.jar": jar([*application(), edition("only")], comment=b"PK\5\6 is no end record here" * 9),
    "padded.jar": PLAIN + bytes(100),
    "bad-name.jar": jar([*application(), edition("only"), ("p/??n.class", MAIN)]).replace(b"p/??", b"p/\xf2\x97"),
    "twice.jar": jar([*application(), edition("one."), edition("two.")]),
    "releases.jar": jar([*application("multi-release: TRUE\n"), *RELEASES]),
    "undeclared.jar": jar([*application(), *RELEASES]),
    "wrapped.jar": jar([manifest("A: b\rMAIN-CLASS: p/\r Ma\r\n in \r\rMain-Class: q\r"), ("p/Main.class", MAIN)]),
    "opens.jar": jar(application("Add-Opens: java.base/java.io no/such java.base/java.sql\n")),
    "lazy.jar": with_damaged_stream(PLAIN, b"p/Edition.class"),
    "shadow.jar": jar([*application(), ("java/lang/Mine.class", MAIN), ("javax/sql/Mine.class", MAIN)]),
    "bin/linked.jar": jar(application(f"Class-Path: ../my%20lib/a.jar gone.jar {Path.cwd()}/far/b.jar conf/\n")),
    "my lib/a.jar": jar([manifest("Class-Path: ../bin/linked.jar\n"), edition("near")]),
    "far/b.jar": jar([edition("far."), ("q/Far.class", MAIN)]),
    "bin/conf/settings.txt": b"12345",
    "empty.jar": b"",
    "half.jar": PLAIN[: len(PLAIN) // 2],
    "text.jar": b"<html>Not found</html>\n" * 3,
    "bzip2.jar": jar(application(), zipfile.ZIP_BZIP2),
    "no-manifest.jar": jar(application()[1:]),
    "unended.jar": jar([manifest("Main-Class: p.Main"), ("p/Main.class", MAIN)]),
    "no-space.jar": jar(application("Class-Path:a.jar\n")),
    "marked.jar": jar([manifest("\ufeffMain-Class: p.Main\n")]),
    "no-class.jar": jar(application()[:1]),
    "damaged.jar": with_damaged_stream(PLAIN, b"p/Main.class"),
    "cut.jar": jar(application(main=MAIN[:50])),
    "too-new.jar": jar(application(main=MAIN[:7] + b"\x46" + MAIN[8:])),
    "misnamed.jar": jar(application(main=EDITION)),
}

for file_name, file_contents in FILES.items():
    Path(file_name).parent.mkdir(exist_ok=True)
    Path(file_name).write_bytes(file_contents)
