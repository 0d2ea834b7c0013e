#!/usr/bin/env bash
# Sourced by ./dev. Each install_* function does nothing when what it provides is already there.

cache_folder=${XDG_CACHE_HOME:-$HOME/.cache}/weft
# One environment for each set of pins, so that checkouts of different ages can share the cache.
venv=$cache_folder/venv-$(sha256sum scripts/requirements.txt | cut -c1-12)
clang_version=22

have() { command -v "$1" >/dev/null; }

die() {
  echo "dev: $1" >&2
  exit 1
}

apt_get() {
  local root=()
  if ((EUID != 0)); then root=(sudo); fi
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

install_packages() {
  if (($# == 0)); then return; fi
  if ! have apt-get; then die "install these Debian packages' equivalents, then try again: $*"; fi
  if ((EUID != 0)) && ! have sudo; then die "run as root, then try again: apt-get install $*"; fi
  echo "dev: installing $*" >&2
  # One unreachable source fails the update, though the others may hold all that is needed.
  apt_get update || true
  apt_get install -y --no-install-recommends "$@"
}

# For commands that come in a package of the same name.
install_commands() {
  local name missing=()
  for name in "$@"; do have "$name" || missing+=("$name"); done
  install_packages "${missing[@]}"
}

install_build_packages() {
  local pair missing=()
  for pair in g++:g++ cmake:cmake ninja:ninja-build; do
    have "${pair%:*}" || missing+=("${pair#*:}")
  done
  for pair in CLI/CLI.hpp:libcli11-dev nlohmann/json.hpp:nlohmann-json3-dev fmt/core.h:libfmt-dev \
    xxhash.h:libxxhash-dev gtest/gtest.h:libgtest-dev gmock/gmock.h:libgmock-dev \
    spirv/unified1/spirv.hpp:spirv-headers spirv-tools/libspirv.hpp:spirv-tools \
    glslang/SPIRV/GlslangToSpv.h:glslang-dev \
    png.h:libpng-dev zlib.h:zlib1g-dev rapidcheck.h:librapidcheck-dev vulkan/vulkan_core.h:libvulkan-dev \
    CL/cl.h:opencl-c-headers; do
    if [[ ! -e /usr/include/${pair%:*} && ! -e /usr/local/include/${pair%:*} ]]; then
      missing+=("${pair#*:}")
    fi
  done
  # Without LLVM the build still works, and the cpu device is an interpreter.
  if [[ ! -e /usr/lib/llvm-19/include/llvm-c ]] && have apt-get; then
    (install_packages llvm-19-dev) || echo "dev: llvm-19-dev cannot be installed" >&2
  fi
  install_packages "${missing[@]}"
  # Without GLFW and libpng the build leaves out the graphics examples.
  if [[ ! -e /usr/include/GLFW/glfw3.h || ! -e /usr/include/png.h ]] && have apt-get; then
    (install_packages libglfw3-dev libpng-dev) || echo "dev: GLFW cannot be installed" >&2
  fi
}

# The tests present frames to windows of an X server that has no screen.
install_x_server() {
  local missing=()
  have Xvfb || missing+=(xvfb)
  [[ -e /usr/include/X11/Xlib.h ]] || missing+=(libx11-dev)
  [[ -e /usr/include/xcb/xcb.h ]] || missing+=(libxcb1-dev)
  install_packages "${missing[@]}"
}

# lavapipe, a Vulkan driver for the CPU, lets the tests run the Vulkan back end without a GPU.
install_vulkan_driver() {
  local missing=()
  compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json' >/dev/null || missing+=(mesa-vulkan-drivers)
  [[ -e /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json ]] ||
    missing+=(vulkan-validationlayers)
  have glslangValidator || missing+=(glslang-tools)
  [[ -e /usr/include/wayland-server.h ]] || missing+=(libwayland-dev)
  install_packages "${missing[@]}"
}

# PoCL runs OpenCL on the CPU.
install_opencl_driver() {
  [[ -e /etc/OpenCL/vendors/pocl.icd ]] || install_packages pocl-opencl-icd ocl-icd-libopencl1
}

# The example shortest_distance is tested beside OpenFst, on the CMU Pronouncing Dictionary.
install_transducer_tools() {
  local missing=()
  have fstcompile || missing+=(libfst-tools)
  [[ -e /usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict ]] || missing+=(pocketsphinx-en-us)
  install_packages "${missing[@]}"
}

# Eigen, DLPack and mdspan, for the tests of the headers that serve them. Debian 12 has only the first.
interop_prefix=$cache_folder/interop-headers
install_interop_headers() {
  [[ -e /usr/include/eigen3 ]] || install_packages libeigen3-dev
  if [[ ! -e $interop_prefix/include/experimental/mdspan ]] && have micromamba; then
    echo "dev: installing DLPack and mdspan in $interop_prefix" >&2
    micromamba create --quiet -y --no-deps -p "$interop_prefix" -c conda-forge 'dlpack=1' mdspan >&2
  fi
}

# For the optional library weft::mpi, and its tests.
install_mpi() {
  { have mpicxx && have mpirun; } || install_packages libopenmpi-dev openmpi-bin
}

# The tests call Highway and OpenBLAS as the cpu device does, where they are installed.
install_vendor_libraries() {
  compgen -G '/usr/lib/*/libhwy_contrib.so.1' >/dev/null || install_packages libhwy1
  compgen -G '/usr/lib/*/libopenblas.so.0' >/dev/null || install_packages libopenblas0-pthread
}

# Makes $venv, with the packages of scripts/requirements.txt.
install_python_tools() {
  if [[ -e $venv/complete && -x $venv/bin/python ]]; then return; fi
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv ca-certificates
  echo "dev: installing Python tools in $venv" >&2
  python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile \
    -r scripts/requirements.txt
  touch "$venv/complete"
}

install_python_headers() {
  local folder
  folder=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')
  [[ -e $folder/Python.h ]] || install_packages python3-dev
}

# Lets $venv build the Python package and run its tests.
install_binding_tools() {
  install_python_tools
  install_python_headers
  if cmp -s python/requirements.txt "$venv/bindings"; then return; fi
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile \
    -r python/requirements.txt
  cp python/requirements.txt "$venv/bindings"
}

# Sets $zig to the folder of Zig, whose Clang comes with the headers for macOS.
install_zig() {
  local version=0.15.2
  zig=$cache_folder/zig-$version/ziglang
  if [[ -x $zig/zig ]]; then return; fi
  install_python_tools
  echo "dev: installing Zig $version in ${zig%/*}" >&2
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile --upgrade \
    --target "${zig%/*}" "ziglang==$version"
}

# Sets $clang_tidy and $clang_format. The latter is empty if only another version is to be had,
# since versions disagree about layout.
# shellcheck disable=SC2034
install_clang_tools() {
  local prefix=$cache_folder/clang-tools-$clang_version version=$clang_version
  if [[ ! -x $prefix/bin/clang-tidy ]] && have micromamba; then
    echo "dev: installing clang-tools $clang_version in $prefix" >&2
    micromamba create --quiet -y -p "$prefix" -c conda-forge "clang-tools=$clang_version" >&2
  fi
  if [[ -x $prefix/bin/clang-tidy ]]; then
    clang_tidy=$prefix/bin/clang-tidy
    clang_format=$prefix/bin/clang-format
    return
  fi

  if ! have "clang-tidy-$version"; then version=$(newest_packaged_clang); fi
  if ((version < 15)); then die "install micromamba, or clang-tidy-$clang_version on the PATH"; fi
  clang_tidy=clang-tidy-$version
  clang_format=
  install_commands "$clang_tidy"
  if ((version == clang_version)); then
    clang_format=clang-format-$version
    install_commands "$clang_format"
  else
    echo "dev: using $clang_tidy, which is slow, and NOT checking the C++ layout." \
      "Install micromamba, and ./dev will fetch clang-tools $clang_version." >&2
  fi
}

# The highest version of clang-tidy up to $clang_version that apt offers, or 0.
newest_packaged_clang() {
  local version
  for ((version = clang_version; version >= 15; version--)); do
    if apt-cache show "clang-tidy-$version" 2>/dev/null | grep '^Filename:' >/dev/null; then
      echo "$version"
      return
    fi
  done
  echo 0
}
