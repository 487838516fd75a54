"""Saves in which the kernel moves the weights, and edits that keep their alignment."""

import os
import random
import re
import shutil
import subprocess
import unittest

from support import CommandTest, model, weight
from test_file_systems import FilesTest, without_sanitizers

SIZES = [3_000_004, 1024, 40_000, 20_000_000, 8, 500, 786_436, 1_500_000]
WEIGHTS = [random.Random(size).randbytes(size) for size in SIZES]
MODEL = model(b"".join(weight(f"w{i}", data) for i, data in enumerate(WEIGHTS)))
EDIT = ("--set-metadata", "note", "long " * 1000)
SAVES = [
    ("edit", "aligned.onnx", "m/edited.onnx", *EDIT),
    ("repack", "aligned.onnx", "m/split.onnx", "--external", "w"),
    ("repack", "m/split.onnx", "m/split.onnx", "--external", "w"),
    ("repack", "m/split.onnx", "m/other/carried.onnx"),
    ("edit", "m/split.onnx", "m/joined.onnx", "--inline", *EDIT),
]


@unittest.skipIf(
    "PLAIN_POSIX" in os.environ["ONNXWIRE_COMPILE_ARGUMENTS"], "it needs Linux's calls"
)
class SavesTest(FilesTest):
    def prepare(self):
        """Writes into m/, which may be another file system by now."""
        (self.folder / "m/other").mkdir()
        self.write("plain.onnx", MODEL)
        self.command("repack", "plain.onnx", "m/aligned.onnx", "--align", 4096)
        (self.folder / "aligned.onnx").symlink_to("m/aligned.onnx")

    def written(self):
        files = (path for path in (self.folder / "m").rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files}


@without_sanitizers
class KernelCopyTest(SavesTest):
    def test_the_kernel_moves_the_weights_and_a_save_without_it_writes_the_same(self):
        self.prepare()
        for words in SAVES:
            with self.subTest(words[:3]):
                self.under(
                    ["strace", "-o", "trace", "-e", "copy_file_range"], *words
                ).check_returncode()
                moved = sum(map(int, re.findall(rb"= (\d+)\n", self.read("trace"))))
                self.assertGreater(moved, 0.99 * sum(SIZES))
                expected = self.written()
                for fault in ("error=ENOSYS", "error=EXDEV:when=2+3", "retval=0:when=3+"):
                    self.assertEqual(
                        self.injected("copy_file_range:" + fault, *words).returncode, 0
                    )
                    self.assertTrue(self.written() == expected, fault)
        self.assertTrue(self.inlined("m/other/carried.onnx") == MODEL)

    def test_a_full_disk_is_an_error_on_either_path(self):
        self.prepare()
        before = self.written()
        faults = ["-e", "inject=copy_file_range:error=ENOSPC:when=2+"]
        faults += ["-e", "inject=write:error=ENOSPC:when=2"]
        done = self.under(["strace", "-o", os.devnull, *faults], "repack", "plain.onnx", "m/m.onnx")
        self.assertIn(b"No space left", done.stderr)
        self.assertTrue(self.written() == before)


class SharingTest(SavesTest):
    def test_on_xfs_each_save_takes_next_to_no_room(self):
        with open(self.folder / "disk", "wb") as disk:
            disk.truncate(320 << 20)
        self.needs("mkfs.xfs", "disk")
        self.needs("mount", "-o", "loop", "disk", "m")
        self.addCleanup(subprocess.run, ["umount", self.folder / "m"], check=True)
        self.prepare()
        for words in SAVES:
            with self.subTest(words[:3]):
                before = shutil.disk_usage(self.folder / "m").used
                self.command(*words)
                self.assertLess(shutil.disk_usage(self.folder / "m").used - before, len(MODEL) / 50)
        self.assertTrue(self.inlined("m/other/carried.onnx") == MODEL)
        self.command("edit", "plain.onnx", "expected.onnx", *EDIT)
        for name in ("m/edited.onnx", "m/joined.onnx"):
            self.assertTrue(self.inlined(name) == self.read("expected.onnx"))


class AlignmentTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("plain.onnx", MODEL)

    def aligned_sizes(self, name, align):
        saved = self.read(name)
        return {len(data) for data in WEIGHTS if saved.index(data[:64]) % align == 0}

    def test_an_edit_keeps_what_its_input_has(self):
        large = {size for size in SIZES if size >= 1024}
        cases = [(64, 1024, large), (65536, 1024, large), (512, 1, SIZES)]
        for align, threshold, sizes in [*cases, (16, 10_000_000, [20_000_000])]:
            with self.subTest(align=align, threshold=threshold):
                flags = ("--align", align, "--threshold", threshold)
                self.command("repack", "plain.onnx", "in.onnx", *flags)
                self.command("edit", "in.onnx", "out.onnx", *EDIT)
                self.assertLessEqual(set(sizes), self.aligned_sizes("out.onnx", align))
                growth = len(self.read("out.onnx")) - len(self.read("in.onnx"))
                self.assertLess(growth, 6000 + 2 * align)

    def test_it_is_kept_from_a_pipe(self):
        piped = self.command("repack", "plain.onnx", "-", "--align", 256).stdout
        self.command("edit", "-", "out.onnx", *EDIT, input=piped)
        self.assertLessEqual({1024, 40_000}, self.aligned_sizes("out.onnx", 256))

    def test_no_alignment_is_made_up_and_repack_removes_it(self):
        self.command("edit", "plain.onnx", "out.onnx", *EDIT)
        self.assertTrue(self.command("repack", "out.onnx", "-").stdout == self.read("out.onnx"))
        self.command("repack", "plain.onnx", "in.onnx", "--align", 4096)
        self.assertTrue(self.command("repack", "in.onnx", "-").stdout == MODEL)

    def test_data_files_are_left_alone_and_never_get_less_than_their_default(self):
        self.command("repack", "plain.onnx", "in.onnx", "--external", "w", "--align", 16)
        self.command("edit", "in.onnx", "out.onnx", *EDIT)
        self.assertEqual(set(self.snapshot()), {"plain.onnx", "in.onnx", "out.onnx", "w"})
        self.command("repack", "plain.onnx", "small.onnx", "--align", 64)
        self.command("edit", "small.onnx", "split.onnx", "--external", "v", *EDIT)
        data = self.read("v")
        self.assertEqual({data.index(w[:64]) % 4096 for w in WEIGHTS if len(w) >= 1024}, {0})

    def test_chance_aligns_nothing(self):
        for length in range(1, 65):
            self.write("in.onnx", model(weight("w" * length, WEIGHTS[2])))
            self.command("edit", "in.onnx", "out.onnx", *EDIT)
            self.assertTrue(self.command("repack", "out.onnx", "-").stdout == self.read("out.onnx"))

    def test_inline_weights_and_data_files_keep_each_their_own(self):
        self.command("repack", "plain.onnx", "a.onnx", "--external", "w", "--threshold", "1M")
        self.command("repack", "a.onnx", "b.onnx", "--align", 64)
        (self.folder / "other").mkdir()
        self.command("edit", "b.onnx", "other/c.onnx", *EDIT)
        self.assertTrue(self.read("other/c.onnx.data") == self.read("w"))
        self.assertEqual(self.read("other/c.onnx").index(WEIGHTS[2][:64]) % 64, 0)

    def test_weights_that_lie_end_to_end_get_no_more_than_the_default(self):
        self.write("large.onnx", model(b"".join(weight(name, bytes(1 << 20)) for name in "abc")))
        self.command("repack", "large.onnx", "a.onnx", "--external", "w", "--align", 1)
        self.command("edit", "a.onnx", "b.onnx", "--inline", *EDIT)
        self.assertLess(len(self.read("b.onnx")), (3 << 20) + 5 * 4096)

    def test_formats_without_padding_get_none(self):
        self.write("small.onnx", model(weight("w", WEIGHTS[2]) + weight("v", WEIGHTS[1])))
        self.command("repack", "small.onnx", "in.onnx", "--align", 65536)
        self.command("edit", "in.onnx", "out.json", *EDIT)
        self.command("edit", "in.onnx", "out.onnx", "--external", "w.safetensors", *EDIT)
        self.assertLess(len(self.read("w.safetensors")), 50_000)


if __name__ == "__main__":
    unittest.main()
