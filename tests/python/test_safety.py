"""No Python code ends the interpreter, and long calls share it. Each script gets a process."""

import unittest

import onnxwire
from support import ScriptCase

PRELUDE = """
def weighty(path, **options):
    weight = numpy_helper.from_array(np.arange(1 << 20, dtype=np.float32), "w")
    save(helper.make_model(helper.make_graph([], "g", [], [], [weight])), path, **options)
    return load(path)

def long_chain(count):
    model = helper.make_model(GraphProto(name="g"))
    for i in range(count):
        node = model.graph.node.add()
        node.op_type = "Neg"
        node.input.append(f"v{i}")
        node.output.append(f"v{i + 1}")
    model.graph.input.append(helper.make_tensor_value_info("v0", 1, [1]))
    model.graph.output.append(helper.make_tensor_value_info(f"v{count}", 1, [1]))
    return model
"""


class Safety(ScriptCase):
    prelude = PRELUDE

    def test_no_depth_overflows_the_stack(self):
        self.run_script("""
            warnings.simplefilter("ignore")
            model = long_chain(1)
            graph, kind = model.graph, model.graph.value_info.add(name="v1").type
            for _ in range(50_000):
                graph = graph.node.add(op_type="If").attribute.add(name="then_branch", type=5).g
                graph.SetInParent()
                kind = kind.sequence_type.elem_type
                kind.SetInParent()
            assert model == model.__copy__()
            for call in (ModelProto.SerializeToString, ModelProto.ByteSize, str, repr):
                assert raises(ValueError, call, model)
            for call in (checker.check_model, shape_inference.infer_shapes, edit.prune,
                         edit.sort_nodes, edit.lift_constants, edit.inline_functions,
                         edit.dedupe_weights, helper.strip_doc_string, edit.extract,
                         lambda m: edit.rename_value(m, "v1", "v"), lambda m: edit.merge(m, m),
                         lambda m: edit.set_dim(m, "n", 1), lambda m: edit.set_shape(m, "v0", [2]),
                         lambda m: helper.printable_type(m.graph.value_info[0].type)):
                raises(ValueError, call, model.__copy__())
        """)

    def test_every_call_survives_arguments_at_random(self):
        self.run_script("""
            warnings.simplefilter("ignore")
            chance = random.Random(1)
            core = onnxwire._core

            def arguments():
                model = long_chain(2)
                model.graph.initializer.append(helper.make_tensor("w", 22, [3], [1, 2, 3]))
                graph = model.graph
                kinds = [core.Message, core.Repeated, core.Reading, core.Writing, NodeProto,
                         RepeatedField, type(iter(graph.node)), core._Buffer]
                return [model, model, model, graph, graph.node, graph.node[0], graph.node[0].input,
                        graph.initializer[0], TensorProto(data_type=1, dims=[2**62]),
                        AttributeProto(), AttributeProto().g, AttributeProto().t.dims, TypeProto(),
                        *kinds, *(kind.__new__(kind) for kind in kinds), core.Message("NodeProto"),
                        core.Reading(), core.Writing(), None, True, -1, 0, 1, 8, 2**31, 2**70, 0.5,
                        "", "v1", "w", "input", "NodeProto", "protobuf", "\\udc80", b"", b"\\xff",
                        [], (), [0, 0], ["v1"], (graph.node[0],), {"v1": "w"}, slice(9, 0, -1),
                        np.ones(3), memoryview(b"abcd")]

            modules = (core, helper, numpy_helper, checker, shape_inference, edit, defs)
            skipped = {"use_class", "use_list_class", "create_random_int", "__class__", "__dir__"}
            succeeded = 0
            for _ in range(60):
                given = arguments()
                owners = [*modules, *given[:30]]
                calls = [getattr(owner, name, None) for owner in owners for name in dir(owner)
                         if name not in skipped and not raises(Exception, getattr, owner, name)
                         and not (isinstance(owner, type) and name == "__init__")]
                calls = [call for call in [*calls, next, memoryview] if callable(call)]
                for call in chance.choices(calls, k=3000):
                    chosen = chance.choices(given, k=chance.choice([0, 1, 1, 1, 2, 2, 3, 4]))
                    succeeded += not raises(Exception, call, *chosen)
            assert succeeded > 5000, succeeded
        """)

    def test_code_that_runs_in_the_middle_of_an_edit_may_edit_too(self):
        self.run_script("""
            tensor = TensorProto(dims=range(100))
            class Clearing:
                def __index__(self):
                    tensor.dims.clear()
                    return 50
            assert raises(IndexError, tensor.dims.__getitem__, Clearing())
            tensor.dims.extend(range(100))
            assert raises(IndexError, tensor.dims.__setitem__, 99, Clearing())
            tensor.dims.extend(range(100))
            tensor.dims[60:70] = [Clearing()]
            assert tensor.dims == [50]
            assert raises(ValueError, lambda: tensor.dims.sort(key=lambda _: tensor.dims.clear()))

            node = NodeProto(name="n")
            node.__class__ = GraphProto
            assert raises(TypeError, getattr, node, "name")
        """)

    def test_threads_take_turns_on_one_model(self):
        self.run_script("""
            sys.setswitchinterval(1e-5)
            model = long_chain(3000)
            def rename():
                edit.rename_value(model, "v7", "seven")
                edit.rename_value(model, "seven", "v7")
            def grow():
                model.graph.node[5].metadata_props.add(key=str(time.perf_counter()))
                model.graph.node.append(model.graph.node.pop())
            def read():
                assert all(node.op_type == "Neg" for node in model.graph.node)
                assert len(load_from_string(model.SerializeToString()).graph.node) >= 2999
            def infer():
                assert shape_inference.infer_shapes(model).graph.value_info
            def repeat(work):
                for _ in range(40):
                    work()
            jobs = (rename, grow, read, infer, lambda: save(model, "m.onnx"))
            threads = [threading.Thread(target=repeat, args=[job]) for job in jobs]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
            checker.check_model(model)
        """)

    def test_an_edit_gets_its_turn_among_readers(self):
        self.run_script("""
            model = long_chain(20_000)
            all_read = threading.Barrier(5)
            def read():
                checker.check_model(model)
                all_read.wait()
                while not model.doc_string:
                    checker.check_model(model)
            for _ in range(4):
                threading.Thread(target=read).start()
            all_read.wait()
            for number in range(20):
                time.sleep(0.01)
                model.model_version = number
            model.doc_string = "The readers go on until they see this."
        """)

    def test_a_forked_child_does_not_wait_for_a_thread_that_it_lacks(self):
        self.run_script("""
            warnings.simplefilter("ignore")
            model = weighty("m.onnx")
            os.mkfifo("pipe")
            threading.Thread(target=save, args=[model, "pipe"]).start()
            with open("pipe", "rb") as pipe:  # The save has begun, and waits for a reader.
                if os.fork() == 0:
                    assert model.graph.name == "g"
                    os._exit(0 if raises(RuntimeError, model.Clear) else 1)
                assert os.wait()[1] == 0
                pipe.read()
        """)

    def test_a_forked_child_reads_data_files_that_a_thread_was_opening(self):
        self.run_script("""
            warnings.simplefilter("ignore")
            model = helper.make_model(GraphProto(name="g"))
            for i in range(200):
                model.graph.initializer.append(numpy_helper.from_array(np.ones(999), f"w{i}"))
            save(model, "m.onnx", save_as_external_data=True, all_tensors_to_one_file=False)
            for turn in range(20):
                model = load("m.onnx", load_external_data=False)
                thread = threading.Thread(target=checker.check_model, args=[model])
                thread.start()
                time.sleep(turn / 5000)
                if os.fork() == 0:
                    signal.alarm(20)
                    os._exit(int(numpy_helper.to_array(model.graph.initializer[-1])[0] != 1))
                assert os.wait()[1] == 0
                thread.join()
        """)

    def test_a_call_that_waits_lets_threads_run_and_answers_ctrl_c(self):
        self.run_script("""
            os.mkfifo("pipe")
            def interrupt():
                with open("pipe", "wb"):  # This returns once the load has begun.
                    os.kill(os.getpid(), signal.SIGINT)
                    interrupted.wait()
            interrupted = threading.Event()
            threading.Thread(target=interrupt).start()
            assert raises(KeyboardInterrupt, load, "pipe")
            interrupted.set()
        """)

    def test_a_save_that_is_interrupted_leaves_the_old_file(self):
        self.run_script("""
            import fcntl
            model = weighty("m.onnx", save_as_external_data=True)
            before = {name: os.stat(name).st_ino for name in os.listdir()}
            folder = os.open(".", os.O_RDONLY)
            fcntl.flock(folder, fcntl.LOCK_EX)  # The save waits for this, as for another save.
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            options = {"save_as_external_data": True}
            assert raises(KeyboardInterrupt, lambda: save(model, "m.onnx", **options))
            model.doc_string = "This waits until the save has ended."
            assert {name: os.stat(name).st_ino for name in os.listdir()} == before
        """)

    def test_the_exception_from_ctrl_c_says_what_became_of_the_file(self):
        too_late = ("new", ["It came too late to stop the save, which is complete."])
        for name, calls, expected in [
            ("m.onnx", "fsync,fdatasync", ("old", [])),
            ("m.json", "fsync,fdatasync", ("old", [])),
            ("m.onnx", "/^rename", too_late),
        ]:
            with self.subTest(name=name, calls=calls):
                onnxwire.save(onnxwire.ModelProto(doc_string="old"), self.folder / name)
                script = f"""
                    def interrupt_once_it_is_slow():
                        while not os.path.getsize("trace"):
                            time.sleep(0.01)
                        os.kill(os.getpid(), signal.SIGINT)
                    model = ModelProto(doc_string="new")
                    threading.Thread(target=interrupt_once_it_is_slow).start()
                    try:
                        save(model, {name!r})
                    except KeyboardInterrupt as error:
                        notes = getattr(error, "__notes__", [])
                    assert (load({name!r}).doc_string, notes) == {expected}
                    model.Clear()  # This waits until the save has ended.
                    assert (load({name!r}).doc_string, notes) == {expected}
                """
                strace = ["strace", "-f", "-qq", "--seccomp-bpf", "-o", "trace", "--signal=none"]
                slow = [f"--trace={calls}", f"--inject={calls}:delay_enter=1500ms:when=1"]
                self.run_script(script, under=strace + slow)

    def test_python_may_exit_during_a_call(self):
        for _ in range(5):
            self.run_script("""
                model = long_chain(2000)
                def forever():
                    while True:
                        shape_inference.infer_shapes(model)
                threading.Thread(target=forever, daemon=True).start()
                kept = np.from_dlpack(weighty("m.onnx", align=64).graph.initializer[0])
            """)

    def test_running_out_of_memory_is_an_exception(self):
        self.run_script("""
            import resource
            node = NodeProto(doc_string="a" * 1000)
            graph = GraphProto(node=[node] * 1000)
            with open("/proc/self/statm") as file:
                used = int(file.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
            resource.setrlimit(resource.RLIMIT_AS, (used + (200 << 20), -1))
            def grow():
                while True:
                    graph.MergeFrom(graph)
            assert raises(MemoryError, grow)
            assert graph.node[0] == node
        """)


if __name__ == "__main__":
    unittest.main()
