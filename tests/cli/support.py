"""Running the command in a scratch folder, and writing models for it."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

COMMAND = os.environ["ONNXWIRE_COMMAND"]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    payload = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def floats(*values):
    return struct.pack(f"<{len(values)}f", *values)


def weight(name, data):
    return field(5, field(1, len(data) // 4) + field(2, 1) + field(8, name) + field(9, data))


def model(graph):
    return field(1, 10) + field(7, field(2, "g") + graph) + field(8, field(2, 21))


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def command(self, *words, status=0, **options):
        """Checks the exit status, and returns the finished process."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([COMMAND, *map(str, words)], cwd=self.folder, check=False, **options)
        self.assertEqual(done.returncode, status, (words, done.stderr))
        return done

    def output(self, *words, **options):
        return self.command(*words, **options).stdout.decode()

    def json(self, *words, **options):
        return json.loads(self.output(*words, "--json", **options), parse_constant=self.fail)

    def fails(self, cause, *words, status=1, **options):
        self.assertIn(cause, self.command(*words, status=status, **options).stderr.decode())

    def write(self, name, content):
        (self.folder / name).write_bytes(content)

    def write_text(self, name, text):
        self.command(
            "repack", "-", name, "--from", "text", "--keep-references", input=text.encode()
        )

    def read(self, name):
        return (self.folder / name).read_bytes()

    def snapshot(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}
