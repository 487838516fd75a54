"""Binding, checking and replacing safetensors checkpoints."""

import json
import os
import shutil
import subprocess
import unittest

from support import COMMAND, CommandTest, field, model, weight

INDEX = "w.safetensors.index.json"
SHARDS = ("--external", "w.safetensors", "--shard-size", "3K")


def tensors(seed, names="abc"):
    return {name: bytes([seed + i]) * 2000 for i, name in enumerate(names)}


def model_of(weights):
    return model(b"".join(weight(name, data) for name, data in weights.items()))


def checkpoint(weights, dtypes=None, lead="", **metadata):
    header, offset = {"__metadata__": metadata}, 0
    for name, data in weights.items():
        dtype = (dtypes or {}).get(name, "F32")
        span = [offset, offset := offset + len(data)]
        header[name] = {"dtype": dtype, "shape": [len(data) // 4], "data_offsets": span}
    text = (lead + json.dumps(header)).encode()
    return len(text).to_bytes(8, "little") + text + b"".join(weights.values())


OLD, NEW = tensors(1), tensors(5)


class CheckpointTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("old.onnx", model_of(OLD))
        self.write("new.onnx", model_of(NEW))

    def inline(self, name):
        return self.command("repack", name, "-", "--inline").stdout


class BindingTest(CheckpointTest):
    def bind(self, weights, *flags, status=0, source="old.onnx", **header):
        """Returns what the command says."""
        self.write("c.safetensors", checkpoint(weights, **header))
        words = ("edit", source, "out.onnx", "--set-tensors", "c.safetensors", *flags)
        return self.command(*words, status=status).stderr.decode()

    def test_renamed_weights_are_refused_unless_partial(self):
        said = self.bind(tensors(5, "abx"), status=1)
        self.assertIn(
            "missing from the checkpoint ('c') and tensors are left over in it ('x')", said
        )
        self.assertFalse((self.folder / "out.onnx").exists())
        said = self.bind(tensors(5, "abx"), "--partial")
        self.assertIn("1 weight missing from the checkpoint, and left unchanged:\n  c\n", said)
        self.assertIn("1 tensor left over in the checkpoint:\n  x\n", said)
        self.assertEqual(self.inline("out.onnx"), model_of(NEW | {"c": OLD["c"]}))
        self.assertIn("no tensor of", self.bind(tensors(5, "xyz"), "--partial", status=1))
        self.fails("needs --set-tensors", "edit", "old.onnx", "o", "--sort", "--partial", status=2)
        self.fails("edit --set-tensors", "info", "c.safetensors")

    def test_a_part_or_a_superset_is_bound(self):
        self.assertIn("2 weights missing", self.bind(tensors(5, "a")))
        self.assertEqual(self.inline("out.onnx"), model_of(OLD | tensors(5, "a")))
        self.assertIn("1 tensor left over", self.bind(tensors(5, "abcd")))
        self.assertEqual(self.inline("out.onnx"), model_of(NEW))

    def test_one_shard_is_no_checkpoint(self):
        self.command("repack", "new.onnx", "m.onnx", *SHARDS)
        words = ("edit", "old.onnx", "o.onnx", "--set-tensors", "w-00002-of-00003.safetensors")
        self.fails("give the index", *words)
        self.command(*words, "--partial")

    def test_a_weight_that_the_exporter_merged_is_not_given_one_of_its_values(self):
        copy = field(1, field(1, "a") + field(2, "d") + field(4, "Identity"))
        add = field(1, field(1, "a") + field(1, "d") + field(2, "y") + field(4, "Add"))
        self.write("merged.onnx", model(copy + add + weight("a", OLD["a"])))
        said = self.bind(tensors(5, "ad"), source="merged.onnx", status=1)
        self.assertIn("'d' is left over in the checkpoint, and has the shape of 'a'", said)
        self.bind(dict.fromkeys("ad", NEW["a"]), source="merged.onnx")

    def test_the_model_outlives_its_checkpoint(self):
        self.command("repack", "old.onnx", "plain.onnx", "--external", "w.data")
        self.command("repack", "old.onnx", "packed.onnx", "--external", "w.SafeTensors")
        for source in ("old.onnx", "plain.onnx", "packed.onnx"):
            self.bind(NEW, source=source)
            self.write("c.safetensors", checkpoint(OLD, step="1000"))
            self.assertEqual(self.inline("out.onnx"), model_of(NEW))

    def test_it_is_referred_to_on_request(self):
        self.bind(NEW, "--refer-in-place")
        listed = self.json("tensors", "out.onnx")["tensors"]
        self.assertEqual({tensor["location"] for tensor in listed}, {"c.safetensors"})
        self.assertEqual(self.inline("out.onnx"), model_of(NEW))
        self.bind(NEW, "--refer-in-place", "--inline", status=2)
        (self.folder / "far").mkdir()
        step = ("--set-tensors", "c.safetensors", "--refer-in-place")
        self.fails("must be in its folder", "edit", "old.onnx", "far/out.onnx", *step)

    def test_blanks_may_lead_the_header(self):
        self.bind(NEW, lead=" \r\n\t" * 30)
        self.assertEqual(self.inline("out.onnx"), model_of(NEW))
        self.fails("another program", "repack", "old.onnx", "o.onnx", "--external", "c.safetensors")

    def test_an_unknown_type_matters_only_where_it_is_bound(self):
        self.bind(tensors(5, "abcd"), dtypes={"d": "F3"})
        self.assertEqual(self.inline("out.onnx"), model_of(NEW))
        said = self.bind(NEW, "--partial", dtypes={"b": "F3"}, status=1)
        self.assertIn("'b' is FLOAT[500], not 'F3'[500]", said)


class CheckTest(CheckpointTest):
    def setUp(self):
        super().setUp()
        self.write("c.safetensors", checkpoint(NEW))
        step = ("--set-tensors", "c.safetensors", "--refer-in-place")
        self.command("edit", "old.onnx", "m.onnx", *step)

    def test_new_values_and_new_names_are_no_fault(self):
        self.write("c.safetensors", checkpoint(OLD))
        self.command("check", "m.onnx")
        self.command("edit", "m.onnx", "renamed.onnx", "--rename", "a", "x")
        self.command("check", "renamed.onnx")

    def test_a_rewritten_checkpoint_is_found_out(self):
        for cause, content in (
            ("no entry with the tensor's range", checkpoint(NEW, step="1000")),
            ("the tensor's range to 'b'", checkpoint(tensors(5, "bac"))),
            ("the tensor's range to 'b'", checkpoint(tensors(5, "bcx"))),
            ("'b', with another type or shape", checkpoint(NEW, {"b": "I32"})),
            (
                "'a', with another type or shape",
                checkpoint(NEW).replace(b' "shape": [500]', b'"shape":[5,100]'),
            ),
            ("but 6001 follow", checkpoint(NEW) + b"\0"),
        ):
            with self.subTest(cause):
                self.write("c.safetensors", content)
                self.fails(cause, "check", "m.onnx")
                self.assertEqual(self.json("check", "m.onnx", status=1)["errors"], 1)
                self.command("check", "m.onnx", "--skip-data-files")

    def test_a_checkpoint_may_be_the_value_of_a_tensor(self):
        self.write("holder.onnx", model_of({"a": checkpoint(NEW).ljust(8000, b"\0")}))
        self.command("repack", "holder.onnx", "holder.onnx", "--external", "w.data")
        self.command("check", "holder.onnx")


class IndexTest(CheckpointTest):
    def test_that_of_another_program_is_kept(self):
        self.write("theirs.safetensors", checkpoint(OLD))
        for shard in ("theirs.safetensors", "not-downloaded.safetensors"):
            self.write(INDEX, json.dumps({"weight_map": dict.fromkeys(OLD, shard)}).encode())
            before = self.snapshot()
            for words in (
                ("repack", "new.onnx", "m.onnx", *SHARDS),
                ("repack", "new.onnx", "m.onnx", *SHARDS[:2]),
                ("repack", "new.onnx", "m.onnx", "--external", INDEX),
                ("repack", "new.onnx", INDEX),
                ("tensor", "new.onnx", "a", "--raw", INDEX),
            ):
                self.fails("the index of a checkpoint", *words)
                self.assertEqual(self.snapshot(), before)

        entry = f'external_data {{ key: "location" value: "{INDEX}" }} data_location: EXTERNAL'
        self.write_text("m.onnx", f"ir_version: 10 graph {{ initializer {{ {entry} }} }}")
        self.command("repack", "new.onnx", "m.onnx", "--remove-old-data")
        self.assertEqual(self.read(INDEX), before[INDEX])
        self.command("repack", "new.onnx", "m.onnx", *SHARDS, "--force")
        self.assertEqual(len(set(json.loads(self.read(INDEX))["weight_map"].values())), 3)

    def test_our_own_is_replaced(self):
        self.command("repack", "old.onnx", "m.onnx", *SHARDS)
        index = json.loads(self.read(INDEX))
        del index["metadata"]["producer"]
        self.write(INDEX, json.dumps(index).encode())
        self.command("repack", "new.onnx", "m.onnx", *SHARDS)
        for shard in self.folder.glob("*.safetensors"):
            shard.unlink()
        self.command("repack", "new.onnx", "m.onnx", *SHARDS[:2])
        self.command("edit", "old.onnx", "out.onnx", "--set-tensors", INDEX)
        self.assertEqual(self.inline("out.onnx"), model_of(NEW))

    @unittest.skipIf(os.environ["ONNXWIRE_SANITIZERS"] != "none", "they do not run under a tracer")
    def test_after_a_killed_save_it_leads_to_the_shards_of_one_save(self):
        calls = "rename,renameat,renameat2"
        saved = self.folder / "saved"
        for keeps_model in (True, False):
            seen = []
            while not seen or seen[-1][0] != 0:
                shutil.rmtree(saved, ignore_errors=True)
                saved.mkdir()
                self.command("repack", "old.onnx", "saved/m.onnx", *SHARDS)
                if not keeps_model:
                    (saved / "m.onnx").unlink()
                kill = ("-e", f"inject={calls}:signal=KILL:when={len(seen) + 1}")
                save = (COMMAND, "repack", "new.onnx", "saved/m.onnx", *SHARDS)
                done = subprocess.run(
                    ["strace", "-o", os.devnull, *kill, *save], cwd=self.folder, check=False
                )
                self.assertIn(done.returncode, (0, -9))
                self.command("edit", "old.onnx", "out.onnx", "--set-tensors", saved / INDEX)
                seen.append((done.returncode, self.inline("out.onnx")))
            outcomes = {(-9, model_of(OLD)), (-9, model_of(NEW)), (0, model_of(NEW))}
            self.assertTrue(set(seen) == outcomes)
            self.assertEqual(len(list(saved.iterdir())), 5)


if __name__ == "__main__":
    unittest.main()
