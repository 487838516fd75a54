"""Prints, as JSON, each tensor's type, shape and digest as the safetensors package reads them."""

import hashlib
import json
import sys
from pathlib import Path

import safetensors

found = {}
for path in sys.argv[1:]:
    for name, tensor in safetensors.deserialize(Path(path).read_bytes()):
        found[name] = [tensor["dtype"], tensor["shape"], hashlib.sha256(tensor["data"]).hexdigest()]
print(json.dumps(found))
