# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
cores=$(nproc)

# Each line holds a Debian package, and a test for what we need from it that works on any system.
BUILD_NEEDS=(
    'gcc                  program cc'
    'libc6-dev            header  stdio.h'
    'cmake                program cmake'
    'ninja-build          program ninja'
    'pkg-config           program pkg-config'
    'protobuf-c-compiler  program protoc-c'
    'libprotobuf-c-dev    library libprotobuf-c'
    'libprotobuf-dev      schema  google/protobuf/descriptor.proto'
    'libzmq3-dev          library libzmq'
    'libpcre2-dev         library libpcre2-8'
    'libyaml-dev          library yaml-0.1'
    'libjansson-dev       library jansson'
    'libexpat1-dev        library expat'
    'zlib1g-dev           library zlib'
    'libedit-dev          library libedit'
    'libsmartcols-dev     library smartcols'
    'libmimalloc-dev      header  mimalloc.h'
    'libxxhash-dev        library libxxhash'
    'uthash-dev           header  uthash.h'
    'libcmocka-dev        library cmocka'
)

say() {
    printf '%s\n' "$@" >&2
}

die() {
    say "$@"
    exit 1
}

# provides KIND NAME
provides() {
    case $1 in
    program) command -v "$2" ;;
    library) pkg-config --exists "$2" ;;
    header) cc -E - <<<"#include <$2>" ;;
    schema) test -f "$(pkg-config --variable=includedir libprotobuf-c)/$2" ;;
    esac >/dev/null 2>&1
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        say "$output"
        return 1
    }
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    local install=(install --yes --no-install-recommends "$@")
    local by_hand="apt-get update && apt-get install $*"
    if ((EUID == 0)); then
        say "Installing: $*"
    else
        provides program sudo || die "Some packages are missing, and there is no sudo. As root, run:" \
            "  $by_hand"
        say "Installing, through sudo: $*"
        sudo true || die "sudo refused. As root, run:" "  $by_hand"
        apt=(sudo "${apt[@]}")
    fi
    "${apt[@]}" "${install[@]}" >/dev/null 2>&1 </dev/null && return
    say "Updating the package lists, then trying again."
    quietly "${apt[@]}" update </dev/null || true # One broken source need not be one of ours.
    quietly "${apt[@]}" "${install[@]}" </dev/null ||
        die "The packages could not be installed. Mend the cause above, or as root run:" "  $by_hand"
}

# install_missing NEED...
install_missing() {
    local need package kind name packages=() list=()
    for need in "$@"; do
        read -r package kind name <<<"$need"
        # Without pkg-config or a compiler, a test fails even for a package that is there.
        if ! provides "$kind" "$name" && ! is_installed "$package"; then
            packages+=("$package")
            list+=("$(printf '  %-8s %-34s (in Debian: %s)' "$kind" "$name" "$package")")
        fi
    done
    if ((${#packages[@]} == 0)); then
        return
    fi
    provides program apt-get ||
        die "This system has no apt-get. Install these, with their development files, and try again:" \
            "${list[@]}"
    apt_install "${packages[@]}"
}

# configure FOLDER [CMAKE_OPTION...] sets up a build folder, keeping the choices already made there.
configure() {
    local folder=$1 generator=()
    shift
    [[ $(uname -s) == Linux ]] || die "flocksim needs Linux."
    install_missing "${BUILD_NEEDS[@]}"
    [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    quietly cmake "${generator[@]}" -S "$root" -B "$folder" "$@" ||
        die "CMake failed. If $folder was made elsewhere or with other tools, remove it."
}

# build FOLDER TARGET
build() {
    say "Building in ${1#"$PWD"/} ..."
    quietly cmake --build "$1" --parallel "$cores" --target "$2" || die "The build failed."
}
