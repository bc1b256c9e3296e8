# shellcheck shell=bash
# Cross builds for Windows, musl and macOS. The classic API is built where there is a GLib.

need_micromamba() {
    command -v micromamba >/dev/null || { echo "This needs micromamba." >&2 && return 1; }
}

# Makes an environment of conda-forge's packages, if it is not there.
conda_tools() {
    [[ -e $1/conda-meta ]] || quietly micromamba create --yes -c conda-forge --prefix "$@"
}

# cross_file FOLDER SYSTEM CPU GLIB_PREFIX, with the lines of [binaries] as its input.
cross_file() {
    mkdir -p "$1"
    cat >"$1/cross.ini" <<END
[binaries]
$(cat)
pkgconfig = ['pkg-config', '--define-prefix']
[properties]
needs_exe_wrapper = $([[ $2 == linux ]] && echo false || echo true)
pkg_config_libdir = '$4/lib/pkgconfig'
[host_machine]
system = '$2'
cpu_family = '$3'
cpu = '$3'
endian = 'little'
END
}

# Not -Dwerror, whose flag for the linker Zig lacks.
cross_build() {
    [[ -e $1/build.ninja ]] || configure "$1" --cross-file "$1/cross.ini" -Dcpp_args=-Werror \
        --prefix="$PWD/$1/installed" --libdir=lib "${@:2}"
    quietly meson compile -C "$1"
}

exports_are_the_api() {
    diff <(LC_ALL=C sort) <(sed -nE 's/^\w[^(]*[ (](gts_bb_\w+)\)?\(.*/\1/p' include/gts-bbox/*.h | LC_ALL=C sort -u)
}

digest_is_that_of_linux() {
    diff <(build/tests/digest) <("$@" | tr -d '\r')
}

# packages_link FOLDER SYSTEM COMPILER...: an example links by pkg-config, and by the CMake package.
packages_link() {
    local folder=$PWD/$1 system=$2 compiler=("${@:3}") flags
    quietly meson install -C "$folder" --no-rebuild
    read -ra flags < <(PKG_CONFIG_PATH=$folder/installed/lib/pkgconfig pkg-config ${linking:+"$linking"} --cflags --libs gts-bbox)
    quietly "${compiler[@]}" docs/examples/index.c "${flags[@]}" -o "$folder/by-pkg-config.exe"
    mkdir -p "$folder/user"
    cat >"$folder/user/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(gts-bbox CONFIG REQUIRED)
add_executable(user $PWD/docs/examples/index.c)
target_link_libraries(user gts-bbox::gts-bbox)
END
    CC="${compiler[*]}" quietly cmake -G Ninja -S "$folder/user" -B "$folder/user" \
        -DCMAKE_SYSTEM_NAME="$system" -Dgts-bbox_DIR="$folder/installed/lib/cmake/gts-bbox" \
        -DCMAKE_INSTALL_NAME_TOOL=true
    quietly cmake --build "$folder/user"
}

dll_exports_are_the_api() {
    x86_64-w64-mingw32-objdump -p "$1/src/libgts-bbox-1.dll" |
        sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/s/^\t\[.*\] //p' | exports_are_the_api
}

port_windows() {
    need g++-mingw-w64-x86-64-posix wine wine64
    local folder=build-windows triplet=x86_64-w64-mingw32
    cross_file $folder windows x86_64 /nonexistent <<END
cpp = ['ccache', '$triplet-g++-posix']
ar = '$triplet-ar'
exe_wrapper = 'wine'
END
    local -x WINEPREFIX=$PWD/$folder/wine WINEDEBUG=-all WINEPATH
    WINEPATH="$PWD/$folder/src;/usr/$triplet/lib"
    WINEPATH+=";$(dirname "$($triplet-g++-posix -print-libgcc-file-name)")"
    quietly wineboot --init
    cross_build $folder -Dtests=true -Dclassic=disabled
    dll_exports_are_the_api $folder
    packages_link $folder Windows $triplet-gcc-posix
    quietly wine $folder/user/user.exe
    native_tests $folder
    digest_is_that_of_linux wine $folder/tests/digest.exe
}

# zig_cross_file FOLDER SYSTEM CPU GLIB_PREFIX TARGET
zig_cross_file() {
    cross_file "${@:1:4}" <<END
# Zig would spend much of its time on debug information that nobody asked for.
cpp = ['zig', 'c++', '-g0', '-target', '$3-$5']
# Zig cannot link the thin archives that Meson asks for with a final T.
ar = ['bash', '-c', 'exec zig ar "\${0%T}" "\$@"']
END
}

with_zig() {
    conda_tools "$PWD/build-conda/zig" zig=0.15 meson
    local -x PATH=$PWD/build-conda/zig/bin:$PATH ZIG_GLOBAL_CACHE_DIR=$PWD/build-conda/zig-cache
    "$@"
}

port_clang_windows() {
    need g++-mingw-w64-x86-64-posix wine wine64
    local folder=build-clang-windows
    zig_cross_file $folder windows x86_64 /nonexistent windows-gnu
    with_zig cross_build $folder -Dclassic=disabled
    dll_exports_are_the_api $folder
    # For -l, Zig does not look for an import library.
    linking=--static with_zig packages_link $folder Windows zig cc -target x86_64-windows-gnu
}

port_musl() {
    local folder=build-musl
    zig_cross_file $folder linux x86_64 /nonexistent linux-musl
    with_zig cross_build $folder -Dtests=true -Dclassic=disabled
    nm --dynamic --defined-only --just-symbols $folder/src/libgts-bbox.so | exports_are_the_api
    with_zig native_tests $folder
    digest_is_that_of_linux $folder/tests/digest
}

# At a higher level, Meson gives the linker a flag that Zig warns of.
port_macos() {
    zig_cross_file build-macos-arm64 darwin aarch64 /nonexistent macos
    with_zig cross_build build-macos-arm64 -Doptimization=2 -Dclassic=disabled
    with_zig packages_link build-macos-arm64 Darwin zig cc -target aarch64-macos
    local glib=$PWD/build-conda/osx-64
    CONDA_OVERRIDE_OSX=13 conda_tools "$glib" --platform osx-64 --no-deps glib libglib pcre2 libintl libintl-devel
    zig_cross_file build-macos-x86_64 darwin x86_64 "$glib" macos
    with_zig cross_build build-macos-x86_64 -Doptimization=2
}
