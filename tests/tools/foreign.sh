# shellcheck shell=bash
# Cross builds for Debian's other architectures, tested under qemu against Debian's own libgts.

# The GNU triplet, qemu's name, Meson's CPU family and the byte order.
declare -A architectures=(
    [arm64]='aarch64-linux-gnu aarch64 aarch64 little'
    [ppc64el]='powerpc64le-linux-gnu ppc64le ppc64 little'
    [s390x]='s390x-linux-gnu s390x s390x big'
    [i386]='i686-linux-gnu i386 x86 little'
)

# The releases of Debian whose libgts we compare with. That of i386 computes on the x87, with more
# digits than a double has.
declare -A compared_releases=([arm64]='bookworm trixie' [ppc64el]=bookworm [s390x]=bookworm)
# The figures of a GtsRange that differ in their last bits. docs/guarantees.md lists them too.
declare -A last_bits=([trixie-arm64]='sum mean stddev' [bookworm-s390x]='sum sum2 mean stddev')

# Unpacks libgts and GLib of a Debian release, without installing them, and prints where.
foreign_root() {
    local release=$1 architecture=$2 link
    local root=$PWD/build-roots/$release-$architecture
    if [[ ! -e $root ]]; then
        rm -rf "$root.partial" && mkdir -p build-roots
        quietly mmdebstrap --variant=extract --architectures="$architecture" \
            --include=libgts-dev,libgts-bin,libglib2.0-dev,libgmp-dev,libstdc++6 "$release" "$root.partial" || return
        [[ -e $root.partial/lib ]] || ln -s usr/lib "$root.partial/lib"
        [[ -e $root.partial/lib64 ]] || ln -s usr/lib64 "$root.partial/lib64"
        # qemu would open this in place of the real folder, but only in some calls.
        rm -rf "$root.partial/tmp"
        # An absolute link would lead out of the root.
        find "$root.partial" -type l -lname '/*' | while read -r link; do
            ln -sfnr "$root.partial$(readlink "$link")" "$link"
        done
        mv "$root.partial" "$root"
    fi
    echo "$root"
}

test_on() {
    local architecture=$1 triplet qemu family endian root release
    read -r triplet qemu family endian <<<"${architectures[$architecture]}"
    local folder=build-$architecture multiarch=${triplet/i686/i386}
    need "g++-$triplet"
    root=$(foreign_root bookworm "$architecture")
    cat >"$root/meson.ini" <<END
[binaries]
cpp = ['ccache', '$triplet-g++', '--sysroot=$root']
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
exe_wrapper = 'qemu-$qemu'
[properties]
# Meson would start a program for i386 by itself, without the root's libraries.
needs_exe_wrapper = true
sys_root = '$root'
pkg_config_libdir = '$root/usr/lib/$multiarch/pkgconfig'
[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$family'
endian = '$endian'
END
    local -x QEMU_LD_PREFIX=$root
    # qemu's default CPU signs return addresses, which doubles the time of Debian 13's code.
    [[ $architecture != arm64 ]] || local -x QEMU_CPU=cortex-a72
    [[ -e $folder/build.ninja ]] ||
        configure "$folder" --cross-file "$root/meson.ini" -Dtests=true -Dwerror=true
    # qemu computes the floating point of POWER and s390x in software.
    local slowly=--timeout-multiplier=4
    echo "On $architecture"
    native_tests "$folder" "$slowly" core assemblies contacts solids faults rational standalone surface
    diff <(build/tests/digest) <("qemu-$qemu" "$folder/tests/digest")
    for release in ${compared_releases[$architecture]-}; do
        echo "On $architecture, against the libgts of Debian $release"
        QEMU_LD_PREFIX=$(foreign_root "$release" "$architecture")
        GTS_BBOX_TEST_LAST_BITS=${last_bits[$release-$architecture]-} \
            native_tests "$folder" "$slowly" parity parity-frozen parity-self-freezing
    done
}
