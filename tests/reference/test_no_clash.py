"""No symbol of the stand-in, or of code compiled against it, has the name of one of theirs."""

import re
import unittest

from support import BUILD, REFERENCE, run

HERE = BUILD / "tests" / "reference"
MENTIONS_THEM = re.compile(r"(?<!\d)(4onnx|13onnxwire_onnx|6google)")


def defined(*arguments):
    """The symbols that a linker would merge, and that mention onnx:: or google::protobuf::."""
    lines = run("nm", "--defined-only", "--extern-only", *arguments).decode().splitlines()
    return {line.split()[-1] for line in lines if MENTIONS_THEM.search(line)}


class NoClash(unittest.TestCase):
    def test_the_names_differ(self):
        libraries = ["libonnx.so", "libonnx_proto.so", "libprotobuf.so"]
        theirs = defined("--dynamic", *(REFERENCE / "onnx" / "lib" / name for name in libraries))
        theirs |= defined(HERE / "libtranscript_protobuf.a")
        ours = defined(HERE / "libtranscript_stand_in.a", BUILD / "src" / "pb" / "libonnxwire-pb.a")
        for symbols, space in ((ours, "13onnxwire_onnx"), (theirs, "4onnx")):
            self.assertTrue(any(f"vectorIN{space}9NodeProto" in name for name in symbols))
        self.assertEqual(ours & theirs, set())

    def test_every_name_has_ours_in_it_and_so_is_safe_from_other_versions(self):
        ours = defined(HERE / "libtranscript_stand_in.a", BUILD / "src" / "pb" / "libonnxwire-pb.a")
        self.assertEqual({name for name in ours if "onnxwire" not in name}, set())


if __name__ == "__main__":
    unittest.main()
