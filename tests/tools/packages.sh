# shellcheck shell=bash
# Installs what a command needs on Debian or Ubuntu, and names it elsewhere.

# Debian's Python packages are for Debian's interpreter, which need not be the first on the PATH.
python=${PYTHON:-$(command -v /usr/bin/python3 || echo python3)}

# Neither the current folder nor PYTHONPATH counts, nor a mere folder of that name.
has_python_package() {
    (cd / && "$python" -E -c "import importlib.util as u; assert u.find_spec('${1//-/_}').origin")
}

is_present() {
    case $1 in
    g++) command -v c++ ;;
    ninja-build) command -v ninja ;;
    libglib2.0-dev) pkg-config glib-2.0 ;;
    libgts-dev) pkg-config gts ;;
    libgts-bin) command -v gtscompare ;;
    libclang-dev) compgen -G '/usr/lib/llvm-*/lib/libclang.so' ;;
    libgtest-dev) pkg-config gtest ;;
    libgmp-dev) pkg-config gmpxx ;;
    libbenchmark-dev) pkg-config benchmark ;;
    geomview) command -v anytooff ;;
    gerris) command -v gerris3D ;;
    libgfs-dev) pkg-config gerris3D ;;
    openmpi-bin) command -v mpirun ;;
    locales) test -e /usr/share/i18n/locales/de_DE ;;
    xxhash) command -v xxhsum ;;
    acl) command -v setfacl ;;
    libomp5-14) "$python" -c 'import ctypes; ctypes.CDLL("libomp.so.5")' ;;
    xz-utils) command -v xz ;;
    abigail-tools) command -v abidiff ;;
    qemu-user) command -v qemu-aarch64 ;;
    g++-mingw-w64-x86-64-posix) command -v x86_64-w64-mingw32-g++-posix ;;
    wine64) test -e /usr/lib/wine/wine64 ;;
    furo) has_python_package furo ;;
    g++-*) command -v "${1#g++-}-g++" ;;
    build-essential) dpkg --status build-essential ;;
    debhelper) command -v dh ;;
    libtool) command -v libtoolize ;;
    lld) command -v ld.lld ;;
    libcgal-demo) test -e "$mesh_archive" ;;
    libcgal-dev) test -e /usr/include/CGAL ;;
    libfcl-dev) test -e /usr/include/fcl ;;
    libnanoflann-dev) test -e /usr/include/nanoflann.hpp ;;
    libopenvdb-dev) test -e /usr/include/openvdb ;;
    libembree-dev) compgen -G '/usr/include/embree[34]' ;;
    python3-dev) "$python" -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")' ;;
    python3-*) has_python_package "${1#python3-}" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

mesh_archive=${CGAL_DATA:-/usr/share/doc/libcgal-dev/data.tar.gz}

# Returns 1, after naming them, if some of these Debian packages cannot be had.
need() {
    local package missing=() as_root=()
    for package in "$@"; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if command -v apt-get >/dev/null; then
        echo "Installing ${missing[*]}"
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get -qq update || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null && return 0
    fi
    echo "Missing, by their Debian names: ${missing[*]}" >&2
    return 1
}

# Installs those that this release has. The tests that need the others skip.
optionally() {
    local package
    need "$@" 2>/dev/null && return 0
    for package in "$@"; do
        need "$package" || echo "Going on without it." >&2
    done
}
