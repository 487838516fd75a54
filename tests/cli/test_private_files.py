"""Hidden and private files that a model names as its data."""

import os
import subprocess
import unittest

from support import CommandTest, field, floats, model, weight

SECRET = floats(*range(4096))


def model_that_reads(location):
    entry = field(13, field(1, "location") + field(2, location))
    tensor = field(1, 64) * 2 + field(2, 1) + field(8, "w") + entry + field(14, 1)
    shape = field(2, field(1, field(1, 64)) * 2)
    matrix = field(2, field(1, field(1, 1) + shape))
    node = field(1, "x") + field(1, "w") + field(2, "y") + field(4, "MatMul")
    ends = field(11, field(1, "x") + matrix) + field(12, field(1, "y") + matrix)
    return model(field(1, node) + field(5, tensor) + ends)


class HiddenTest(CommandTest):
    def setUp(self):
        super().setUp()
        for folder in (".keys", "sub", "out"):
            (self.folder / folder).mkdir()
        for name in (".netrc", ".keys/id", "sub/.env", "plain"):
            self.write(name, SECRET)
        (self.folder / "file").symlink_to(".keys/id")
        (self.folder / "folder").symlink_to(".keys")
        (self.folder / ".link").symlink_to("plain")

    def test_hidden_data_is_read_but_not_copied(self):
        for location in (".netrc", ".keys/id", "sub/.env", "file", "folder/id", ".link"):
            self.write("m.onnx", model_that_reads(location))
            self.assertIn("4095", self.output("tensor", "m.onnx", "w", "--json"))
            self.command("check", "m.onnx")
            for words in (
                ("repack", "m.onnx", "out/m.onnx"),
                ("repack", "m.onnx", "out/m.onnx", "--inline", "--force"),
                ("repack", "m.onnx", "out/m.json", "--inline"),
                ("repack", "m.onnx", "out/m.onnx", "--external", "w.safetensors"),
                ("repack", "m.onnx", "-", "--inline"),
                ("edit", "m.onnx", "out/m.onnx", "--store-as", "float16"),
                ("tensor", "m.onnx", "w", "--npy", "out/w.npy"),
            ):
                with self.subTest(location=location, words=words):
                    self.fails("--allow-folder", *words)
                    self.assertEqual(os.listdir(self.folder / "out"), [])

    def test_references_to_it_can_stay(self):
        self.write("m.onnx", model_that_reads(".keys/id"))
        self.command("repack", "m.onnx", "copy.onnx")
        self.command("edit", "m.onnx", "renamed.onnx", "--rename", "x", "z")
        for name in ("copy.onnx", "renamed.onnx"):
            self.assertIn(b".keys/id", self.read(name))

    def test_naming_its_folder_lets_it_be_copied(self):
        for location, folder in ((".netrc", "."), (".keys/id", ".keys"), ("file", ".keys")):
            self.write("m.onnx", model_that_reads(location))
            done = self.command("repack", "m.onnx", "-", "--inline", "--allow-folder", folder)
            self.assertIn(SECRET, done.stdout)
        self.fails("hidden", "repack", "m.onnx", "-", "--inline", "--allow-folder", ".")

    def test_it_is_removed_only_if_its_folder_is_named(self):
        self.write("new.onnx", model(b""))
        replace = ("repack", "new.onnx", "m.onnx", "--remove-old-data")
        for location in (".netrc", "sub/.env", "folder/id", ".keys/id"):
            self.write("m.onnx", model_that_reads(location))
            self.command(*replace, "--force")
            self.assertEqual(self.read(location), SECRET)
        self.write("m.onnx", model_that_reads(".keys/id"))
        self.command(*replace, "--allow-folder", ".keys")
        self.assertEqual(os.listdir(self.folder / ".keys"), [])

    def test_a_dot_in_the_models_own_path_hides_nothing(self):
        for folder in (".cache/blobs", ".cache/snapshot"):
            (self.folder / folder).mkdir(parents=True)
        self.write(".cache/blobs/1", model_that_reads("w.data"))
        self.write(".cache/blobs/2", SECRET)
        (self.folder / ".cache/snapshot/m.onnx").symlink_to("../blobs/1")
        (self.folder / ".cache/snapshot/w.data").symlink_to("../blobs/2")
        self.command("repack", ".cache/snapshot/m.onnx", "out/.m.onnx")
        self.assertIn(SECRET, self.command("repack", "out/.m.onnx", "-", "--inline").stdout)


class PrivateTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))
        (self.folder / "out").mkdir()
        self.write("m.onnx", model_that_reads("w.data"))
        self.write("w.data", SECRET)

    def mode(self, name):
        return (self.folder / name).stat().st_mode & 0o777

    def test_no_copy_is_more_readable_than_the_data(self):
        for mode in (0o644, 0o640, 0o600):
            (self.folder / "w.data").chmod(mode)
            for name, words in (
                ("out/m.onnx.data", ("repack", "m.onnx", "out/m.onnx")),
                ("out/i.onnx", ("repack", "m.onnx", "out/i.onnx", "--inline")),
                ("out/i.json", ("repack", "m.onnx", "out/i.json", "--inline")),
                (
                    "out/h.onnx",
                    ("edit", "m.onnx", "out/h.onnx", "--store-as", "float16", "--inline"),
                ),
                ("out/w.npy", ("tensor", "m.onnx", "w", "--npy", "out/w.npy")),
            ):
                self.command(*words)  # After the first round, it replaces a more readable file.
                self.assertEqual(self.mode(name), mode, words)
            self.assertEqual(self.mode("out/m.onnx"), 0o644)

    def test_new_files_are_as_private_as_a_model_that_has_its_weights(self):
        self.write("m.onnx", model(weight("w", SECRET)))
        (self.folder / "m.onnx").chmod(0o600)
        self.command("repack", "m.onnx", "out/m.onnx", "--external", "w")
        self.assertEqual((self.mode("out/m.onnx"), self.mode("out/w")), (0o600, 0o600))

    @unittest.skipUnless(os.geteuid() == 0, "it takes a second group")
    def test_another_group_gets_no_rights(self):
        os.chown(self.folder / "w.data", 0, 12345)
        (self.folder / "w.data").chmod(0o640)
        self.command("repack", "m.onnx", "out/m.onnx")
        self.assertEqual(self.mode("out/m.onnx.data"), 0o600)

    @unittest.skipIf("PLAIN_POSIX" in os.environ["ONNXWIRE_COMPILE_ARGUMENTS"], "no access lists")
    def test_an_access_list_adds_no_reader(self):
        (self.folder / "w.data").chmod(0o640)
        subprocess.run(["setfacl", "-dm", "u:12345:r", self.folder / "out"], check=True)
        self.command("repack", "m.onnx", "out/m.onnx")
        self.assertEqual(self.mode("out/m.onnx.data"), 0o600)
        subprocess.run(["setfacl", "-m", "u:12345:r,g::-", self.folder / "w.data"], check=True)
        self.command("repack", "m.onnx", "inline.onnx", "--inline")
        self.assertEqual(self.mode("inline.onnx"), 0o600)


if __name__ == "__main__":
    unittest.main()
