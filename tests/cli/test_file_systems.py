"""Saving where files are read-only, cannot be renamed, or are hard to tell apart."""

import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from support import COMMAND, CommandTest, model, weight

OLD = model(b"".join(weight(f"w{i}", bytes([1 + i]) * 2000) for i in range(3)))
NEW = model(b"".join(weight(f"w{i}", bytes([5 + i]) * 2000) for i in range(3)))
REPLACE = ("repack", "new.onnx", "m/m.onnx")
NO_RENAME = "rename,renameat,renameat2:error=ENOSYS"

without_sanitizers = unittest.skipIf(
    os.environ["ONNXWIRE_SANITIZERS"] != "none", "they run under no tracer and no other library"
)


class FilesTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "m").mkdir()
        self.write("m/m.onnx", OLD)
        self.write("new.onnx", NEW)

    def under(self, wrapper, *words, **options):
        words = [*wrapper, COMMAND, *words]
        return subprocess.run(words, cwd=self.folder, capture_output=True, check=False, **options)

    def injected(self, fault, *words):
        return self.under(["strace", "-o", "/dev/null", "-e", f"inject={fault}"], *words)

    def inlined(self, name, **options):
        return self.command("repack", name, "-", "--inline", **options).stdout

    def names(self):
        return sorted(os.listdir(self.folder / "m"))

    def needs(self, *words):
        """Runs a command that sets the test up, and skips the test where that is not allowed."""
        if not shutil.which(words[0]):
            self.skipTest(f"it needs {words[0]}")
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            self.skipTest(f"{words[0]} does not work here: {done.stderr.strip()}")
        return done.stdout.strip()

    def assert_only_force_replaces(self, cause, run):
        refused = run(*REPLACE)
        self.assertEqual(refused.returncode, 1)
        self.assertRegex(refused.stderr.decode(), cause + ".*--force")
        self.assertEqual((self.read("m/m.onnx"), self.names()), (OLD, ["m.onnx"]))
        forced = run(*REPLACE, "--force")
        self.assertEqual(forced.returncode, 0, forced.stderr)
        self.assertEqual((self.read("m/m.onnx"), self.names()), (NEW, ["m.onnx"]))


class ReadOnlyTest(FilesTest):
    def test_a_read_only_model_needs_force_and_stays_read_only(self):
        (self.folder / "m/m.onnx").chmod(0o444)
        self.assert_only_force_replaces("read-only", lambda *words: self.under([], *words))
        self.assertEqual((self.folder / "m/m.onnx").stat().st_mode & 0o777, 0o444)

    def test_read_only_data_is_neither_replaced_nor_removed(self):
        self.command("repack", "m/m.onnx", "m/m.onnx", "--external", "w")
        (self.folder / "m/w").chmod(0o444)
        before = self.read("m/w")
        self.fails("read-only", *REPLACE, "--external", "w")
        self.command(*REPLACE, "--remove-old-data")
        self.fails("read-only", "tensor", "new.onnx", "w0", "--raw", "m/w")
        self.assertEqual(self.read("m/w"), before)

    def test_a_writable_file_in_a_read_only_folder(self):
        # Root may write anywhere, so it runs a copy of the command as someone else.
        copy = shutil.copy(COMMAND, self.folder)
        as_user = {"user": 65534, "executable": copy} if os.geteuid() == 0 else {}
        (self.folder / "temporary").mkdir()
        for name, mode in (
            (".", 0o755),
            ("new.onnx", 0o644),
            ("m/m.onnx", 0o666),
            ("m", 0o555),
            ("temporary", 0o777),
        ):
            (self.folder / name).chmod(mode)
        self.addCleanup((self.folder / "m").chmod, 0o755)
        options = {"env": {**os.environ, "TMPDIR": "temporary"}, **as_user}
        self.assert_only_force_replaces("folder", lambda *words: self.under([], *words, **options))

        large = model(weight("w", bytes(range(256)) * 4096))  # It is mapped while it is written.
        self.write("m/m.onnx", large)
        self.command("repack", "m/m.onnx", "m/m.onnx", "--force", **options)
        self.assertTrue(self.read("m/m.onnx") == large)
        self.assertEqual(os.listdir(self.folder / "temporary"), [])

    def test_a_file_that_is_a_mount_point(self):
        self.needs("unshare", "-rm", "mount", "--bind", "m/m.onnx", "m/m.onnx")
        bound = ["unshare", "-rm", "sh", "-c", 'mount --bind m/m.onnx m/m.onnx && exec "$@"', "-"]
        self.assert_only_force_replaces("mount point", lambda *words: self.under(bound, *words))

    @unittest.skipIf("PLAIN_POSIX" in os.environ["ONNXWIRE_COMPILE_ARGUMENTS"], "no access lists")
    def test_an_access_list_that_names_a_user_whom_the_container_lacks(self):
        def contained(*words):
            return self.under(["unshare", "-r"], *words)

        def grant(entry):
            self.write("m/m.onnx", OLD)
            (self.folder / "m/m.onnx").chmod(0o644)
            self.needs("setfacl", "-m", entry, "m/m.onnx")
            return self.needs("getfacl", "m/m.onnx")

        self.needs("unshare", "-r", "true")
        for entry in ("u:12345:rw", "u:12345:-"):
            before = grant(entry)
            self.assert_only_force_replaces("access list", contained)
            self.assertEqual(self.needs("getfacl", "m/m.onnx"), before)
        grant("u:12345:r")  # Everyone may read, so no one loses by its going.
        self.assertEqual((contained(*REPLACE).returncode, self.read("m/m.onnx")), (0, NEW))
        self.needs("setfacl", "-dm", "u:12345:rw", "m")
        os.remove(self.folder / "m/m.onnx")
        self.write("m/m.onnx", OLD)
        before = self.needs("getfacl", "m/m.onnx")
        self.assertEqual((contained(*REPLACE).returncode, self.read("m/m.onnx")), (0, NEW))
        self.assertEqual(self.needs("getfacl", "m/m.onnx"), before)


@without_sanitizers
class MissingCallsTest(FilesTest):
    def test_new_and_empty_files_need_no_rename(self):
        self.write("m/empty.onnx", b"")
        for name in ("m/fresh.onnx", "m/empty.onnx"):
            done = self.injected(NO_RENAME, "repack", "new.onnx", name, "--external", name[2:7])
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(self.inlined(name), NEW)
        self.assertEqual(self.names(), ["empty", "empty.onnx", "fresh", "fresh.onnx", "m.onnx"])

    def test_without_rename_an_old_file_needs_force(self):
        self.assert_only_force_replaces("renamed", lambda *words: self.injected(NO_RENAME, *words))

    def test_a_failed_write_in_place_keeps_the_new_contents(self):
        faults = ["-e", f"inject={NO_RENAME}", "-e", "inject=write:error=ENOSPC:when=2"]
        done = self.under(["strace", "-o", "/dev/null", *faults], *REPLACE, "--force")
        kept = self.names()[0]
        self.assertRegex(done.stderr.decode(), f"No space left.*half written.*{kept}")
        self.assertEqual(self.read(f"m/{kept}"), NEW)

    def test_syncing_and_attributes_may_be_unsupported(self):
        for calls in ("fsync", "/xattr", "fchmod,fchown"):
            for error in ("ENOSYS", "EOPNOTSUPP", "EINVAL"):
                self.write("m/m.onnx", OLD)
                done = self.injected(f"{calls}:error={error}", *REPLACE, "--external", "w")
                self.assertEqual(done.returncode, 0, (calls, done.stderr))
                self.assertEqual(self.inlined("m/m.onnx"), NEW)

    def test_an_interrupt_while_syncing_changes_nothing(self):
        for words in (REPLACE, ("tensor", "new.onnx", "w0", "--raw", "m/w")):
            done = self.injected("fsync:signal=INT:when=1", *words)
            self.assertEqual(done.returncode, -signal.SIGINT)
            self.assertEqual((self.read("m/m.onnx"), self.names()), (OLD, ["m.onnx"]))


class IdentityTest(FilesTest):
    @without_sanitizers
    def test_files_that_have_one_number_size_and_time_are_told_apart(self):
        source = Path(__file__).resolve().with_name("one_inode.c")
        self.needs("cc", "-shared", "-fPIC", source, "-o", "one_inode.so", "-ldl")
        alike = {"env": {**os.environ, "LD_PRELOAD": str(self.folder / "one_inode.so")}}
        shards = ("--shard-size", "3K", "--remove-old-data")
        self.command("repack", "m/m.onnx", "m/m.onnx", "--external", "a", *shards, **alike)
        self.assertEqual(self.inlined("m/m.onnx", **alike), OLD)
        self.command("repack", "m/m.onnx", "m/other.onnx", "--external", "b", *shards, **alike)
        self.command(*REPLACE, "--external", "a", *shards, **alike)
        self.fails("other.onnx", *REPLACE, "--external", "b", *shards, **alike)
        self.assertEqual((self.inlined("m/m.onnx"), self.inlined("m/other.onnx")), (NEW, OLD))
        self.command(*REPLACE, "--remove-old-data", **alike)
        self.assertEqual([name[0] for name in self.names()], list("bbbmo"))

    def test_another_spelling_of_a_name_is_the_same_file_on_exfat(self):
        self.write("disk", bytes(4 << 20))
        self.needs("mkfs.exfat", "disk")
        device = self.needs("losetup", "--find", "--show", "disk")
        self.addCleanup(subprocess.run, ["losetup", "-d", device], check=True)
        os.remove(self.folder / "m/m.onnx")
        self.needs("mount.exfat-fuse", device, "m")
        self.addCleanup(subprocess.run, ["umount", self.folder / "m"], check=True)

        self.write("old.onnx", OLD)
        for stored, other in (("weights.data", "Weights.data"), ("größe", "GRÖßE")):
            self.command("repack", "old.onnx", "m/first.onnx", "--external", stored)
            self.fails("first.onnx", *REPLACE, "--external", other)
            self.assertEqual(self.inlined("m/first.onnx"), OLD)
            same = ("repack", "new.onnx", "m/FIRST.onnx", "--external", other, "--remove-old-data")
            self.command(*same)
            self.assertEqual(self.inlined("m/FIRST.onnx"), NEW)

    def test_names_that_differ_in_case_are_two_files_elsewhere(self):
        self.command("repack", "m/m.onnx", "m/first.onnx", "--external", "w")
        shutil.copy2(self.folder / "m/w", self.folder / "m/W")
        self.command(*REPLACE, "--external", "W")
        self.assertEqual((self.inlined("m/first.onnx"), self.inlined("m/m.onnx")), (OLD, NEW))


if __name__ == "__main__":
    unittest.main()
