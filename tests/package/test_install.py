"""Each way of installing, tried by following docs/install.md in an empty folder."""

import os
import re
import shutil

import numpy as np
import pytest
from conftest import BUILD, environment_of, run
from pages import Reader
from snippets import ROOT, as_file, snippets_of

PAGE = ROOT / "docs" / "install.md"
slow = pytest.mark.skipif(
    os.environ.get("WEFT_FULL_TESTS") != "package", reason="./dev test --full package"
)


def assert_distances(folder, printed, count):
    expected = np.sum((np.load(folder / "a.npy") - np.load(folder / "b.npy")) ** 2)
    np.testing.assert_allclose([float(line) for line in printed], [expected] * count, rtol=1e-5)


def follow_page(folder, prefix):
    printed = Reader(folder, environment_of(prefix)).follow(PAGE)
    # The command, the program that CMake built, and the one that pkg-config described.
    assert_distances(folder, re.findall(r"^[\d.]+$", printed, re.MULTILINE), 3)


def test_a_moved_prefix_serves_the_command_cmake_and_pkg_config(prefix, tmp_path):
    follow_page(tmp_path, prefix)


def test_nothing_installed_refers_to_the_checkout(prefix):
    for file in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
        for path in (ROOT, BUILD, prefix.parent):
            assert str(path) not in file.read_text(), file
    for file in [prefix / "bin" / "weft", *prefix.rglob("*.so")]:
        assert not re.search(r"path: \[(.*:)?/", run("readelf", "--dynamic", file)), file


def symbols(*words):
    return set(run("nm", "--demangle", "--format=just-symbols", *words).splitlines())


@pytest.fixture(scope="module")
def exported(prefix):
    return symbols("--dynamic", "--defined-only", next(prefix.rglob("libweft.so")))


def test_only_the_public_api_is_exported(exported):
    headers = " ".join(file.read_text() for file in (ROOT / "include" / "weft").iterdir())
    words = set(re.findall(r"\w+", headers))
    for symbol in exported:
        name = re.match(r"(?:[a-z ]+ for )?(weft(?:_|::)[\w:]+)", symbol)
        assert name, symbol
        assert set(re.findall(r"\w+", name[1])) <= words, symbol
        assert not re.match(r"weft::(ir|hal|detail::DeviceState)::|weft::read_file", symbol)


def test_all_that_the_examples_the_manual_and_c_use_is_exported(exported):
    objects = [*(BUILD / "examples").rglob("*.o"), *(BUILD / "tests" / "package").rglob("*.o")]
    used = symbols("--undefined-only", *objects) - symbols("--defined-only", *objects)
    used = {name for name in used if re.match(r"([a-z ]+ for )?weft::(?!mpi::)", name)}
    header = (ROOT / "include" / "weft" / "weft.h").read_text()
    used |= set(re.findall(r"\b(weft_\w+)\(", header))
    assert "weft_version" in used and any(name.startswith("weft::Array::") for name in used)
    assert not used - exported


def test_the_stripped_library_is_under_10_mb(prefix):
    assert next(prefix.rglob("libweft.so")).stat().st_size < 10_000_000


GLSL_USER = """
#include <cstdio>
#include <weft/compile.hpp>
#include <weft/error.hpp>
int main(int, char** words) try {
  std::puts(weft::reflect_source(words[1]).entry.c_str());
} catch (const weft::Error& error) {
  std::puts(error.what());
}
"""


def test_the_module_is_found_beside_the_library_and_only_foreign_sources_need_it(prefix, tmp_path):
    own = shutil.copytree(prefix, tmp_path / "prefix", symlinks=True)
    reader = Reader(tmp_path, environment_of(own))
    (tmp_path / "main.cpp").write_text(GLSL_USER)
    reader.shell("c++ -std=c++20 main.cpp -o app $(pkg-config --cflags --libs weft)")
    glsl = "#version 450\nlayout(local_size_x = 1) in; void main() {}"
    assert reader.run("./app", glsl) == "main\n"
    assert reader.run("./app", f"{glsl}\nx").startswith("kernel.comp:3:")
    next(own.rglob("spirv.so")).unlink()
    assert re.match(r"cannot load .*/spirv\.so", reader.run("./app", glsl))
    assert reader.run("./app", "@compute @workgroup_size(1) fn own() {}") == "own\n"


def packed(generator, pattern, folder):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    (folder / "user").mkdir()
    return next(folder.glob(pattern))


@slow
def test_the_tarball_works_where_it_is_unpacked(tmp_path):
    tarball = packed("TGZ", "*.tar.gz", tmp_path)
    run("tar", "-xf", tarball, "-C", tmp_path)
    follow_page(tmp_path / "user", tmp_path / tarball.name.removesuffix(".tar.gz"))


@slow
def test_the_debian_package_names_what_it_needs_and_works(tmp_path):
    package = packed("DEB", "*.deb", tmp_path)
    assert "libstdc++6" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    follow_page(tmp_path / "user", tmp_path / "root" / "usr")


@slow
def test_fetch_content_works_and_nothing_needs_its_checkout(prefix, tmp_path):
    """Compiles the whole library again, from the last commit, in a clone that is then deleted."""
    for name in ("project", "user"):
        (tmp_path / name).mkdir()
    reader = Reader(tmp_path / "project", environment_of(prefix))
    reader.environment = dict(os.environ)
    blocks = snippets_of(PAGE)
    recipe = next(block.code for block in blocks if "FetchContent_Declare" in block.code)
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    (reader.folder / "CMakeLists.txt").write_text(recipe.replace("TAG main", f"TAG {commit}"))
    main = next(block for block in blocks if block.file == "main.cpp")
    (reader.folder / "main.cpp").write_text(as_file(main))

    jobs = str(len(os.sched_getaffinity(0)))
    for options in (
        [f"-DWEFT_URL={ROOT.as_uri()}"],
        ["-DWEFT_BUILD_COMMAND=ON", "-DWEFT_INSTALL=ON"],
    ):
        reader.run("cmake", "-B", "out", "-G", "Ninja", *options)
        reader.run("cmake", "--build", "out", "--parallel", jobs)
    reader.run("cmake", "--install", "out", "--prefix", tmp_path / "prefix")
    shutil.rmtree(reader.folder / "out" / "_deps")

    assert_distances(reader.folder, reader.run("out/app").split(), 1)
    follow_page(tmp_path / "user", tmp_path / "prefix")
