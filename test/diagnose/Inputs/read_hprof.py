"""Reads an HPROF file, checks that every reference in it resolves, and prints what it has of the class Main."""

import struct
import sys
from pathlib import Path
from typing import Any

FORMATS = {2: "I", 4: "?", 5: "H", 6: "f", 7: "d", 8: "b", 9: "h", 10: "i", 11: "q"}
REFERENCE = 2
ROOT_WORDS = {3: 3, 5: 1, 8: 3, 0xFF: 1}


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, form: str) -> tuple[Any, ...]:
        values = struct.unpack_from(">" + form, self.data, self.at)
        self.at += struct.calcsize(">" + form)
        return values

    def has_more(self) -> bool:
        return self.at < len(self.data)


texts: dict[int, str] = {}
names: dict[int, str] = {}
classes: dict[int, tuple[int, list[tuple[Any, ...]]]] = {}
instances: dict[int, tuple[int, bytes]] = {}
arrays: dict[int, str] = {}
references = {0}


def read_class(reader: Reader) -> None:
    identifier, _, superclass, loader, *_, static_count = reader.take("9IHH")
    references.update((superclass, loader))
    for _ in range(static_count):
        name, kind = reader.take("IB")
        (value,) = reader.take(FORMATS[kind])
        if kind == REFERENCE:
            references.add(value)
        if names[identifier] == "Main":
            print(f"static Main.{texts[name]} {value}")
    classes[identifier] = superclass, [reader.take("IB") for _ in range(reader.take("H")[0])]


def read_segment(reader: Reader) -> None:
    while reader.has_more():
        (tag,) = reader.take("B")
        if tag == 0x20:
            read_class(reader)
        elif tag == 0x21:
            identifier, _, owner, size = reader.take("4I")
            instances[identifier] = owner, reader.take(f"{size}s")[0]
        elif tag == 0x22:
            identifier, _, length, owner = reader.take("4I")
            references.update(reader.take(f"{length}I"))
            arrays[identifier] = names[owner]
        elif tag == 0x23:
            identifier, _, length, kind = reader.take("3IB")
            elements = reader.take(f"{length}{FORMATS[kind]}")
            arrays[identifier] = f"[{'....ZCFDBSIJ'[kind]}:{length}:{elements[-1] if length else ''}"
        else:
            references.add(reader.take(f"{ROOT_WORDS[tag]}I")[0])


def read_records(file: Reader) -> None:
    assert file.take("19sIQ")[:2] == (b"JAVA PROFILE 1.0.2\0", 4)
    while file.has_more():
        tag, _, size = file.take("BII")
        record = Reader(file.take(f"{size}s")[0])
        if tag == 1:
            texts[record.take("I")[0]] = record.data[4:].decode()
        elif tag == 2:
            _, identifier, _, name = record.take("4I")
            names[identifier] = texts[name]
        elif tag == 4:
            _, method, _, source, owner, line = record.take("5Ii")
            print(f"frame {names[owner]}.{texts[method]} {texts[source]} {line}")
        elif tag == 0x1C:
            read_segment(record)


def read_fields(owner: int, reader: Reader) -> list[str]:
    shown = []
    while owner:
        owner, fields = classes[owner]
        for name, kind in fields:
            (value,) = reader.take(FORMATS[kind])
            if kind == REFERENCE:
                references.add(value)
            shown.append(f"{texts[name]}={arrays.get(value, value or None) if kind == REFERENCE else value}")
    assert not reader.has_more()
    return shown


def main() -> None:
    read_records(Reader(Path(sys.argv[1]).read_bytes()))
    for owner, data in instances.values():
        fields = read_fields(owner, Reader(data))
        if names[owner].startswith("Main"):
            print("instance", names[owner], *fields)
    assert references <= {0, *classes, *instances, *arrays}


main()
