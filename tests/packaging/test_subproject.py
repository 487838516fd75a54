"""onnxwire as a Meson subproject, fetched by a wrap."""

import shutil
import unittest

from support import CONSUMER, IMPORTER, QUICK_BUILD, Case, commit_sources, compile_in, run

WRAP = """\
[wrap-git]
url = {url}
revision = HEAD

[provide]
dependency_names = onnxwire, onnxwire-pb
"""


class Subproject(Case):
    def test_wrap_with_a_git_url(self) -> None:
        repository, project, build = (self.folder / name for name in ("git", "project", "build"))
        commit_sources(repository)
        shutil.copytree(CONSUMER, project)
        shutil.copytree(IMPORTER, self.folder / IMPORTER.name)
        (project / "subprojects").mkdir()
        self.write("project/subprojects/onnxwire.wrap", WRAP.format(url=repository.as_uri()))

        run("meson", "setup", *QUICK_BUILD, "--force-fallback-for=onnxwire", build, project)
        compile_in(build)
        self.check_consumer(build / "consumer")
        self.check_consumer(build / "importer")
        self.assertFalse((build / "subprojects/onnxwire/src/onnxwire").exists(), "the command")


if __name__ == "__main__":
    unittest.main()
