"""A save that is killed, or fails, at each of its system calls in turn. It needs strace."""

import collections
import os
import re
import shutil
import subprocess
import unittest

from support import COMMAND, CommandTest, model, weight

CHANGING = re.compile("(rename|link|unlink).*")
ON_FILES = re.compile(
    CHANGING.pattern + "|open.*|.*stat.*|.*read.*|write|copy.*|f[cls].*|.*xattr|getd.*"
)


@unittest.skipIf(os.environ["ONNXWIRE_SANITIZERS"] != "none", "they do not run under a tracer")
class InterruptedTest(CommandTest):
    backup = None
    size = (
        2000  # Of each weight. The files are so small that they are read, and written from memory.
    )

    def setUp(self):
        super().setUp()
        self.old, self.new = (
            model(b"".join(weight(f"w{i}", bytes([first + i]) * self.size) for i in range(3)))
            for first in (1, 5)
        )
        self.write("old.onnx", self.old)
        self.write("new.onnx", self.new)
        self.flags = ("--external", "w", "--shard-size", str(self.size * 5 // 2), "--align")
        (self.folder / "start").mkdir()
        # The same names as the save will take, but other offsets.
        self.command("repack", "old.onnx", "start/m.onnx", *self.flags, 64)

    def traced(self, *options):
        """Saves over a fresh copy of the old model, and returns the exit status."""
        shutil.rmtree(self.folder / "m", ignore_errors=True)
        shutil.copytree(self.folder / "start", self.folder / "m")
        if self.backup:
            shutil.copy(self.folder / "m/m.onnx", self.folder / "m" / self.backup)
        save = ("repack", "new.onnx", "m/m.onnx", *self.flags, "512")
        words = ["strace", "-o", "trace", *options, COMMAND, *save]
        return subprocess.run(words, cwd=self.folder, capture_output=True, check=False).returncode

    def each_call(self, wanted, how, *options):
        """Yields the exit status of a save for each wanted call, with the fault injected there."""
        self.traced(*options)
        counts, started = collections.Counter(), False
        for line in self.read("trace").decode().splitlines():
            call = line.partition("(")[0]
            counts[call] += 1
            if started and wanted.fullmatch(call):
                yield self.traced(*options, "-e", f"inject={call}:{how}:when={counts[call]}")
            started = started or '"new.onnx"' in line and call.startswith("open")

    def weights(self, name="m.onnx"):
        """As a strict reader finds them: onnx refuses a data file that has two names."""
        found = self.command("repack", f"m/{name}", "-", "--inline", "--refuse-links").stdout
        return {self.old: "old", self.new: "new"}.get(found, "wrong")

    def names(self, folder):
        return sorted(os.listdir(self.folder / folder))

    def test_killed_it_leaves_the_old_weights_or_the_new(self):
        seen = [self.weights() for _ in self.each_call(CHANGING, "signal=KILL")]
        self.assertEqual(set(seen), {"old", "new"})

    def test_interim_files_are_as_private_as_the_data(self):
        for data in (self.folder / "start").glob("w-*"):
            data.chmod(0o600)
        for _ in self.each_call(re.compile("rename.*"), "signal=KILL"):
            modes = {data.stat().st_mode & 0o777 for data in (self.folder / "m").glob("w*")}
            self.assertEqual(modes, {0o600})

    def test_failing_it_leaves_the_old_files_or_the_new_weights(self):
        seen = set()
        for status in self.each_call(ON_FILES, "error=EIO"):
            seen.add(outcome := (status, self.weights()))
            if outcome != (1, "new"):
                self.assertEqual(self.names("m"), self.names("start"))
        self.assertEqual(seen, {(0, "new"), (1, "old"), (1, "new")})

    def test_no_failure_makes_it_overlook_another_model(self):
        self.backup = "backup"
        statuses = self.each_call(ON_FILES, "error=EIO")
        seen = {(status, self.weights("backup")) for status in statuses}
        self.assertEqual(seen, {(1, "old")})

    def test_it_works_where_hard_links_are_refused(self):
        refused = ("-e", "inject=link,linkat:error=EPERM")
        self.assertEqual((self.traced(*refused), self.weights()), (0, "new"))
        self.assertEqual(self.names("m"), self.names("start"))
        renames = re.compile("rename.*")
        seen = [self.weights() for _ in self.each_call(renames, "signal=KILL", *refused)]
        self.assertEqual(set(seen), {"old", "new"})


class InterruptedKernelCopyTest(InterruptedTest):
    size = 200_000  # The files are mapped, and the kernel copies from them.


if __name__ == "__main__":
    unittest.main()
