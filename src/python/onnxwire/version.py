"""The release of onnx that the package follows."""

version = "1.22.0"
git_version = ""
