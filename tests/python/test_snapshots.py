"""A loaded model stays as it was, whoever writes to its files. Each script gets a process."""

import os
import unittest

from support import ScriptCase

PRELUDE = """
import ctypes, resource
from pathlib import Path
from onnxwire.numpy_helper import to_array

def write(path, count=MAPPED, parts=1, **options):
    weights = np.split(np.arange(count, dtype=np.float32), parts)
    tensors = [numpy_helper.from_array(part, f"w{i}") for i, part in enumerate(weights)]
    save(helper.make_model(helper.make_graph([], "g", [], [], tensors)), path, **options)

def is_whole(model):
    values = np.concatenate([to_array(tensor) for tensor in model.graph.initializer])
    return model.graph.name == "g" and (values == np.arange(len(values), dtype=np.float32)).all()

def is_mapped(name):
    return name in Path("/proc/self/maps").read_text()

def threads():
    return len(os.listdir("/proc/self/task"))

def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)

def empty(path):
    # A writer that had to wait for a lease to time out would take 45 seconds.
    subprocess.run(["cp", os.devnull, path], check=True, timeout=30)
"""


class Snapshots(ScriptCase):
    prelude = PRELUDE

    def test_no_writer_reaches_a_model_or_its_arrays(self):
        self.run_script("""
            def by_descriptor(path):
                descriptor = os.open(path, os.O_RDWR)
                os.pwrite(descriptor, bytes(1 << 16), 0)
                os.close(descriptor)

            def by_c_with_the_gil(path):
                c = ctypes.PyDLL(None)
                c.close(c.open(path.encode(), os.O_WRONLY | os.O_TRUNC))

            def under_another_name(path):
                os.rename(path, "renamed")
                os.utime("renamed", (1, 1))
                os.truncate("renamed", 0)

            for spoil in (empty, by_descriptor, by_c_with_the_gil, under_another_name):
                for count in (1 << 18, MAPPED):
                    for name in ("m.onnx", "m.onnx.data"):
                        write("m.onnx", count, save_as_external_data=name != "m.onnx", force=True)
                        model, twin = load("m.onnx"), load("m.onnx")
                        assert is_mapped(os.path.abspath(name)) == (count == MAPPED)
                        array = to_array(model.graph.initializer[0])
                        spoil(name)
                        assert (array == np.arange(count, dtype=np.float32)).all()
                        assert is_whole(load_from_string(model.SerializeToString()))
                        assert is_whole(model) and is_whole(twin)
                        del model, twin, array
        """)

    def test_a_script_may_write_a_model_over_its_own_file(self):
        self.run_script("""
            write("m.onnx")
            model = load("m.onnx")
            with open("m.onnx", "wb") as file:
                file.write(model.SerializeToString())
            with open("m.onnx", "r+b") as already_open:
                model = load("m.onnx")
                already_open.truncate()
            assert is_whole(model)
        """)

    def test_a_writer_that_will_not_wait_gets_through_when_it_tries_again(self):
        self.run_script("""
            write("m.onnx")
            model = load("m.onnx")
            truncate = lambda: os.close(os.open("m.onnx", os.O_WRONLY | os.O_TRUNC | os.O_NONBLOCK))
            wait_until(lambda: not raises(BlockingIOError, truncate))
            assert is_whole(model)
        """)

    def test_the_copy_goes_to_tmpdir_or_else_to_memory_and_arrays_keep_what_was_written(self):
        self.run_script("""
            os.mkdir("scratch")
            usual = resource.getrlimit(resource.RLIMIT_FSIZE)
            for folder, room in [("scratch", usual[0]), ("scratch", 1 << 20), ("none", usual[0])]:
                write("m.onnx", align=64)
                os.environ["TMPDIR"] = os.path.abspath(folder)
                model = load("m.onnx")
                arrays = [view(model.graph.initializer[0]) for view in (to_array, np.from_dlpack)]
                for array in arrays:
                    ctypes.c_float.from_address(array.ctypes.data + 4).value = -1
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
                empty("m.onnx")
                resource.setrlimit(resource.RLIMIT_FSIZE, usual)
                assert is_mapped("/scratch/") == ((folder, room) == ("scratch", usual[0]))
                assert not os.listdir("scratch")
                save(model, "again.onnx")  # This evicts pages, which must come back.
                assert is_whole(model) and is_whole(load("again.onnx"))
                assert all((array[1], array[-1]) == (-1, MAPPED - 1) for array in arrays)
                del model, arrays, array
        """)

    def test_a_reader_in_another_thread_never_sees_the_change(self):
        self.run_script("""
            write("m.onnx")
            model = load("m.onnx")
            writer = threading.Timer(0.01, empty, ["m.onnx"])
            writer.start()
            while writer.is_alive():
                assert is_whole(model)
            assert os.path.getsize("m.onnx") == 0 and is_whole(model)
        """)

    def test_a_forked_child_keeps_its_model_whatever_the_parent_does(self):
        self.run_script("""
            warnings.simplefilter("ignore")
            for drops_model in (False, True):
                write("m.onnx")
                model = load("m.onnx")
                array = to_array(model.graph.initializer[0])
                written, tell = os.pipe()
                if os.fork() == 0:
                    os.read(written, 1)
                    os._exit(not (is_whole(model) and array[-1] == MAPPED - 1))
                if drops_model:
                    del model, array
                os.truncate("m.onnx", 0)  # The child may not even have begun to run.
                os.write(tell, b"!")
                assert os.wait()[1] == 0

            write("m.onnx")
            model = load("m.onnx")
            if os.fork() == 0:
                empty("m.onnx")
                os._exit(not is_whole(model))
            assert os.wait()[1] == 0 and is_whole(model)
        """)

    def test_many_data_files_leave_the_host_its_descriptors(self):
        self.run_script("""
            write("m.onnx", parts=256, save_as_external_data=True, all_tensors_to_one_file=False)
            data_files = [name for name in os.listdir() if name != "m.onnx"]
            for hard_limit in (1024, 128):
                resource.setrlimit(resource.RLIMIT_NOFILE, (128, hard_limit))
                model = load("m.onnx")
                assert resource.getrlimit(resource.RLIMIT_NOFILE) == (128, hard_limit)
                assert all(map(is_mapped, data_files)) == (hard_limit == 1024)
                for descriptor in [os.open(".", os.O_RDONLY) for _ in range(60)]:
                    os.close(descriptor)
                if hard_limit == 128:
                    for name in data_files:
                        os.truncate(name, 0)
                assert is_whole(model)
                del model
        """)

    def test_a_process_that_is_out_of_descriptors_keeps_its_model(self):
        self.run_script("""
            write("m.onnx")
            model = load("m.onnx")
            limits = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
            os.truncate("m.onnx", 0)
            assert is_whole(model)
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        """)

    def test_the_host_has_a_thread_and_a_descriptor_of_ours_only_while_a_file_is_leased(self):
        self.run_script("""
            def state():
                status = Path("/proc/self/status").read_text().splitlines()
                names = ("SigBlk", "SigIgn", "SigCgt")
                signals = [line for line in status if line.startswith(names)]
                return threads(), sorted(os.listdir("/proc/self/fd")), signals

            heard = []
            for number in (signal.SIGURG, signal.SIGIO):
                signal.signal(number, lambda *_: heard.append(1))
            threading.Thread().start()  # The C library sets up a signal for the first thread.
            wait_until(lambda: threading.active_count() == 1)
            time.sleep(0.05)
            before = state()
            write("small.onnx", 1 << 20, save_as_external_data=True)
            small = load("small.onnx")
            for spoils in (False, True):
                wait_until(lambda: state() == before)
                write("m.onnx")
                model = load("m.onnx")
                assert threads() > before[0]
                if spoils:
                    empty("m.onnx")
                del model
            wait_until(lambda: state() == before)
            assert not heard
        """)

    def test_a_file_that_is_mapped_on_request_must_not_change(self):
        self.run_script("""
            write("m.onnx")
            with open("m.onnx", "r+b") as already_open:
                model = load("m.onnx", always_map=True)
                assert is_mapped("m.onnx") and is_whole(model)
                weight = model.graph.initializer[0]
                already_open.truncate()
            time.sleep(0.01)
            assert raises(OSError, to_array, weight)
            assert raises(OSError, np.from_dlpack, weight)
            assert raises(OSError, getattr, weight, "raw_data")
            assert raises(OSError, getattr, weight, "name")
            assert raises(OSError, save, model, "again.onnx")
        """)

    @unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
    def test_another_users_file_is_mapped_only_if_this_one_cannot_write_it(self):
        self.run_script("""
            os.chmod(".", 0o755)
            for mode in (0o666, 0o644):
                write("m.onnx")
                os.chmod("m.onnx", mode)
                os.seteuid(65534)
                model = load("m.onnx")
                os.seteuid(0)
                assert is_mapped("m.onnx") == (mode == 0o644) and is_whole(model)
        """)

    def test_importing_leaves_the_host_alone(self):
        script = """if True:
            import numpy, os, sys
            from pathlib import Path
            def state():
                lines = Path("/proc/self/status").read_text().splitlines()
                names = ("Threads", "SigBlk", "SigIgn", "SigCgt")
                descriptors = os.listdir("/proc/self/fd")
                return [line for line in lines if line.startswith(names)], descriptors
            events = []
            sys.addaudithook(lambda event, _: events.append(event))
            before = state()
            import onnxwire
            assert state() == before and "sys.addaudithook" not in events
        """
        self.run_script(f"subprocess.run([sys.executable, '-c', {script!r}], check=True)")


if __name__ == "__main__":
    unittest.main()
