"""The package as a whole: its import, exit, stubs and examples."""

import ast
import pydoc
import re
from pathlib import Path

import pytest
from conftest import ROOT, python

import weft


def test_the_import_loads_no_driver_compiler_or_numpy():
    code = "import sys, weft; print(*sys.modules, open('/proc/self/maps').read())"
    loaded = python("-c", code).stdout
    assert "weft._core" in loaded
    for name in ("libcuda", "libvulkan", "libLLVM", "libweft-llvm", "libnvrtc", " numpy"):
        assert name not in loaded


def test_the_folders_of_nvidias_wheels_are_searched(tmp_path):
    folder = tmp_path / "nvidia" / "cu13" / "lib"
    folder.mkdir(parents=True)
    code = f"""
import sys, weft
sys.path.append({str(tmp_path)!r})
weft._core.add_library_folder = print
weft._libraries.register_libraries()"""
    assert str(folder) in python("-c", code).stdout.splitlines()


def test_the_interpreter_exits_cleanly_with_work_in_flight():
    code = """
import threading, numpy, weft
shared = weft.from_dlpack(numpy.ones(1000))
lent, pending, started = numpy.from_dlpack(weft.ones(5)), weft.ones(9) + 1, threading.Event()
def spin():
    while float(weft.sum(shared)): started.set()
threading.Thread(target=spin, daemon=True).start()
started.wait()"""
    assert python("-c", code).stderr == ""


def test_a_forked_child_is_told_and_can_open_the_cpu_again():
    code = """
import os, weft
def total():
    return int(weft.sum(weft.arange(5)))
total()
if os.fork() == 0:
    try:
        total()
    except weft.DeviceError as error:
        weft.set_default_device("cpu")
        print(error, total(), flush=True)
    os._exit(0)
os.wait()
print(total())"""
    assert re.search(r"forked.* 10\n10\n", python("-c", code).stdout)


def test_help_lists_the_functions():
    assert " softmax(" in pydoc.render_doc(weft, renderer=pydoc.plaintext)


def keywords_of(function):
    return [
        each.arg for each in function.args.args + function.args.kwonlyargs if each.arg != "self"
    ]


def assert_declares(stub, real):
    """The stub has the public names of a module or a class, and the keywords of its functions."""
    declared = set()
    for node in stub.body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            declared.add(re.match(r"\w+", ast.unparse(node))[0])
        elif isinstance(node, ast.ClassDef):
            declared.add(node.name)
            assert_declares(node, getattr(real, node.name))
        elif isinstance(node, ast.FunctionDef):
            declared.add(node.name)
            if node.name in ("__getitem__", "__setitem__"):
                continue
            for signature, *_ in getattr(getattr(real, node.name), "__nb_signature__", ()):
                bare = re.sub(r"\\=?\d+", "...", signature)  # nanobind numbers the defaults.
                assert keywords_of(ast.parse(f"{bare}: ...").body[0]) == keywords_of(node), (
                    node.name
                )
    assert {name for name in vars(real) if not name.startswith("_")} <= declared
    assert all(hasattr(real, name) for name in declared)


def test_the_stubs_match_the_module():
    stub = Path(weft.__file__).with_name("_core.pyi")
    assert_declares(ast.parse(stub.read_text()), weft._core)


def test_the_dask_example_runs_on_two_workers():
    pytest.importorskip("distributed")
    words = python(ROOT / "examples/python/dask_cluster.py").stdout.split()
    assert words[:2] == ["2", "workers"]
    assert float(words[-1]) == pytest.approx(1.507, abs=0.015)
