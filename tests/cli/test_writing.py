"""repack, and what a failed write leaves behind."""

import fcntl
import os
import pty
import resource
import shutil
import signal
import subprocess
import termios
import unittest

from support import COMMAND, CommandTest, field, floats, model, weight

LARGE = model(b"".join(weight(f"w{i}", bytes([i]) * 3_000_000) for i in range(4)))
PLAIN_POSIX = "ONNXWIRE_PLAIN_POSIX" in os.environ["ONNXWIRE_COMPILE_ARGUMENTS"]


def limited(kind, size):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


class WritingTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("m.onnx", LARGE)

    def test_pipes_and_other_kinds_of_message(self):
        self.assertTrue(self.command("repack", "-", "-", input=LARGE).stdout == LARGE)
        self.assertTrue(self.command("repack", "m.onnx", "/dev/stdout").stdout == LARGE)
        packed_dims = field(1, b"\2\3")
        done = self.command("repack", "-", "-", "--as", "tensor", input=packed_dims)
        self.assertEqual(done.stdout, field(1, 2) + field(1, 3))

    def test_permissions_and_links_are_kept(self):
        (self.folder / "m.onnx").chmod(0o640)
        (self.folder / "link.onnx").symlink_to("m.onnx")
        self.command("repack", "m.onnx", "link.onnx", "--align", 64)
        self.command("repack", "m.onnx", "new.onnx", umask=0o022)
        self.assertTrue((self.folder / "link.onnx").is_symlink())
        self.assertGreater(len(self.read("m.onnx")), len(LARGE))
        self.assertEqual((self.folder / "m.onnx").stat().st_mode & 0o777, 0o640)
        self.assertEqual((self.folder / "new.onnx").stat().st_mode & 0o777, 0o640)

    def test_saving_in_the_same_folder_does_not_touch_the_data(self):
        self.command("repack", "m.onnx", "m.onnx", "--external", "w.data")
        before = (self.folder / "w.data").stat()
        self.command("repack", "m.onnx", "m.onnx")
        after = (self.folder / "w.data").stat()
        self.assertEqual((before.st_ino, before.st_mtime_ns), (after.st_ino, after.st_mtime_ns))
        self.fails("cannot go along to standard output", "repack", "m.onnx", "-")
        self.assertTrue(self.command("repack", "m.onnx", "-", "--inline").stdout == LARGE)

    def test_a_new_data_file_is_as_private_as_its_model(self):
        (self.folder / "m.onnx").chmod(0o600)
        self.command("repack", "m.onnx", "m.onnx", "--external", "w.data", umask=0o022)
        self.assertEqual((self.folder / "w.data").stat().st_mode & 0o777, 0o600)

    def test_no_route_overwrites_or_adopts_another_models_data(self):
        self.command("repack", "m.onnx", "m.onnx", "--external", "w.data")
        self.write("m.txt", self.command("print", "m.onnx", "--format", "text").stdout)
        (self.folder / "links").mkdir()
        for name in ("m.onnx", "w.data"):
            (self.folder / "links" / name).symlink_to(f"../{name}")
        again = ("--external", "w.data", "--align", "8K")
        self.fails("still needs", "repack", "m.txt", "new.onnx", "--from", "text", *again)
        self.fails("link into another folder", "repack", "links/m.onnx", "links/m.onnx", *again)
        self.fails("from standard input", "repack", "-", "new.onnx", input=self.read("m.onnx"))
        for name in ("links/a:1", "links/a:2"):
            self.command("repack", "m.onnx", name)
        self.assertEqual(len(list(self.folder.glob("links/*.data"))), 3)
        self.assertTrue(self.command("repack", "m.onnx", "-", "--inline").stdout == LARGE)

    def test_a_tensor_is_not_mistaken_for_a_model(self):
        tensor = field(1, 1) + field(1, 2) + field(2, 1) + field(9, floats(1, 2))
        self.write("t.pb", tensor)
        self.fails("--as tensor", "repack", "t.pb", "./t.pb")
        self.fails("--as tensor", "diff", "t.pb", "t.pb", status=0)
        self.assertEqual(self.read("t.pb"), tensor)

    def test_blank_input_replaces_no_model(self):
        self.fails("holds nothing", "repack", "-", "m.onnx", input=b" \n")
        self.fails("holds nothing", "repack", "-", "m.onnx", "--as", "graph", input=b"")
        self.assertTrue(self.read("m.onnx") == LARGE)

    def test_a_long_wait_for_the_folder_is_explained(self):
        folder = os.open(self.folder, os.O_RDONLY)
        fcntl.flock(folder, fcntl.LOCK_EX)
        words = [COMMAND, "repack", "m.onnx", "m.onnx", "--external", "w"]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE) as process:
            said = process.stderr.readline()
            os.close(folder)
        self.assertIn(b"locked the folder", said)
        self.assertEqual(process.returncode, 0)

    def test_dev_stdout_can_be_appended_to(self):
        self.write("log", b"before")
        with open(self.folder / "log", "ab") as log:
            self.command("repack", "m.onnx", "/dev/stdout", stdout=log)
        self.assertTrue(self.read("log") == b"before" + LARGE)

    def test_descriptors_are_streams_and_have_no_folder(self):
        self.write("log", b"before")
        with open(self.folder / "log", "ab") as log:
            (self.folder / "link").symlink_to(f"/dev/fd/{log.fileno()}")
            for name in (f"/dev/fd/{log.fileno()}", f"/proc/self/fd/{log.fileno()}", "link"):
                self.command("repack", "m.onnx", name, pass_fds=[log.fileno()])
                flags = ("--external", "w")
                self.fails("no folder", "repack", "m.onnx", name, *flags, pass_fds=[log.fileno()])
        self.assertTrue(self.read("log") == b"before" + 3 * LARGE)

        self.command("repack", "m.onnx", "m.onnx", "--external", "w.data")
        for name in ("/dev/stdin", "/dev/fd/0"):
            with open(self.folder / "m.onnx", "rb") as source:
                self.fails("--data-folder", "repack", name, "new.onnx", stdin=source)
                self.command("check", name, "--data-folder", ".", stdin=source)
                repack = ("repack", "m.onnx", name, "--inline")
                self.fails("Bad file descriptor", *repack, stdin=source)

    def test_an_export_spares_models_and_their_data(self):
        self.command("repack", "m.onnx", "m.onnx", "--external", "w.data")
        self.write("plain.onnx", LARGE)
        before = self.snapshot()
        for source, flag, target in (
            ("m.onnx", "--raw", "w.data"),
            ("m.onnx", "--npy", "m.onnx"),
            ("plain.onnx", "--npy", "w.data"),
            ("-", "--raw", "w.data"),
            ("-", "--raw", "plain.onnx"),
        ):
            self.fails("--force", "tensor", source, "w1", flag, target, input=LARGE)
        self.assertTrue(self.snapshot() == before)
        self.command("tensor", "m.onnx", "w1", "--raw", "w.data", "--force")
        self.assertTrue(self.read("w.data") == b"\1" * 3_000_000)

    def test_old_shards_go_away_on_request(self):
        self.command("repack", "m.onnx", "m.onnx", "--external", "w", "--shard-size", "4M")
        self.command("repack", "m.onnx", "m.onnx", "--external", "w", "--remove-old-data")
        self.assertEqual(set(self.snapshot()), {"m.onnx", "w"})

    @unittest.skipIf(PLAIN_POSIX, "POSIX has no calls for these")
    def test_access_lists_and_attributes_are_kept(self):
        def attributes(name):
            path = self.folder / name
            return path.stat().st_mode, {key: os.getxattr(path, key) for key in os.listxattr(path)}

        self.write("plain.onnx", LARGE)
        subprocess.run(["setfacl", "-m", "u:12345:rw,g::-", self.folder / "m.onnx"], check=True)
        subprocess.run(["setfacl", "-dm", "u:54321:rw", self.folder], check=True)
        private = attributes("m.onnx")
        os.setxattr(self.folder / "m.onnx", "user.origin", b"trained here")
        for name in ("m.onnx", "plain.onnx"):
            before = attributes(name)
            self.command("repack", name, name, "--external", name + ".w")
            self.assertEqual(attributes(name), before)
        self.assertEqual(attributes("m.onnx.w"), private)

    @unittest.skipUnless(os.geteuid() == 0, "it takes two users")
    def test_another_group_does_not_inherit_the_old_groups_rights(self):
        os.chown(self.folder / "m.onnx", 65534, 12345)
        (self.folder / "m.onnx").chmod(0o660)
        self.folder.chmod(0o777)
        as_user = {"user": 65534, "group": 65534, "extra_groups": []}
        copy = shutil.copy(COMMAND, self.folder)
        self.command("repack", "m.onnx", "m.onnx", executable=copy, **as_user)
        self.assertEqual((self.folder / "m.onnx").stat().st_mode & 0o777, 0o600)

    def test_thousands_of_data_files_need_few_descriptors(self):
        tensors = ""
        for i in range(5000):
            self.write(f"{i}.data", floats(i))
            entry = f"external_data {{ key: 'location' value: '{i}.data' }}"
            tensors += (
                f"initializer {{ dims: 1 data_type: 1 name: 'w{i}' {entry} data_location: 1 }}"
            )
        self.write_text(
            "m.onnx",
            f"ir_version: 10 graph {{ name: 'g' {tensors} }} opset_import {{ version: 21 }}",
        )
        few = limited(resource.RLIMIT_NOFILE, 256)
        self.command("check", "m.onnx", **few)
        flags = ("--external", "w", "--threshold", 1, "--align", 4, "--shard-size", 64)
        self.command("repack", "m.onnx", "m.onnx", *flags, **few)
        self.assertEqual(len(list(self.folder.glob("w-*"))), 313)
        self.assertEqual(
            self.command("repack", "m.onnx", "-", "--inline", **few).stdout,
            model(b"".join(weight(f"w{i}", floats(i)) for i in range(5000))),
        )

    def test_a_file_size_limit_leaves_the_old_files_and_no_debris(self):
        self.command("repack", "m.onnx", "m.onnx", "--external", "w.data")
        before = self.snapshot()
        small = limited(resource.RLIMIT_FSIZE, 1 << 20)
        for flags in (["--inline"], ["--external", "w.data", "--align", 8]):
            self.fails("File too large", "repack", "m.onnx", "m.onnx", *flags, **small)
            self.assertTrue(self.snapshot() == before)

    def test_a_full_device_is_reported(self):
        with open("/dev/full", "wb") as full:
            self.fails("No space left", "repack", "m.onnx", "-", stdout=full)
            self.fails("No space left", "info", "m.onnx", stdout=full)

    def test_a_read_only_folder_leaves_the_old_file(self):
        # Root may write anywhere, so it runs a copy of the command as someone else.
        copy = shutil.copy(COMMAND, self.folder)
        as_user = {"user": 65534, "executable": copy} if os.geteuid() == 0 else {}
        (self.folder / "m.onnx").chmod(0o644)
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        self.fails(
            "cannot write m.onnx: Permission denied", "repack", "m.onnx", "m.onnx", **as_user
        )
        self.assertTrue(self.read("m.onnx") == LARGE)

    def start_and_stall(self):
        """Starts a repack that stops midway, when it first draws on a terminal that is paused."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        termios.tcflow(terminal, termios.TCOOFF)
        words = [COMMAND, "repack", "m.onnx", "m.onnx", "--external", "w.data"]
        process = subprocess.Popen(
            words, cwd=self.folder, stderr=terminal, preexec_fn=self.hear_signals
        )
        self.addCleanup(process.kill)
        while True:
            with open(f"/proc/{process.pid}/io") as counters:
                if int(dict(map(str.split, counters))["wchar:"]) > 100_000:
                    return process, screen, terminal
            self.assertIsNone(process.poll())

    @staticmethod
    def hear_signals():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def test_a_killed_process_leaves_the_old_model(self):
        process, _, _ = self.start_and_stall()
        process.kill()
        self.assertEqual(process.wait(), -signal.SIGKILL)
        files = self.snapshot()
        if PLAIN_POSIX:
            files = {name: data for name, data in files.items() if not name.endswith(".tmp")}
        self.assertTrue(files == {"m.onnx": LARGE}, list(files))

    def test_an_interrupt_tidies_up_and_then_ends_the_process(self):
        process, _, terminal = self.start_and_stall()
        process.send_signal(signal.SIGINT)
        termios.tcflow(terminal, termios.TCOON)
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertTrue(self.snapshot() == {"m.onnx": LARGE})

    def test_an_interrupt_ends_the_wait_for_a_pipe(self):
        os.mkfifo(self.folder / "pipe")
        for words in (
            ["repack", "m.onnx", "pipe"],
            ["repack", "pipe", "m.onnx"],
            ["tensor", "m.onnx", "w0", "--raw", "pipe"],
        ):
            process = subprocess.Popen(
                [COMMAND, *words], cwd=self.folder, preexec_fn=self.hear_signals
            )
            self.addCleanup(process.kill)
            # The other end opens, and then neither reads nor writes.
            with open(self.folder / "pipe", "wb" if words[1] == "pipe" else "rb"):
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(60), -signal.SIGINT)

    def test_only_a_terminal_gets_a_progress_bar(self):
        process, screen, terminal = self.start_and_stall()
        termios.tcflow(terminal, termios.TCOON)
        self.assertEqual(process.wait(), 0)
        drawn = b""
        while not drawn.endswith(b" \r") or b"100%" not in drawn:
            drawn += os.read(screen, 4096)
        self.assertIn(b"[" + b"#" * 25 + b"] 100%", drawn)
        self.assertEqual(self.command("repack", "m.onnx", "copy.onnx").stderr, b"")


if __name__ == "__main__":
    unittest.main()
