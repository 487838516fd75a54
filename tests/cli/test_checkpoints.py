"""Binding, checking and replacing safetensors checkpoints."""

import json
import os
import shutil
import subprocess
import unittest

from support import COMMAND, CommandTest, model, weight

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
