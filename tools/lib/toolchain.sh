# shellcheck shell=bash
# Sourced by the scripts in tools/: installs the toolchain once and puts it on the PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
preset=
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tundish

# Prints the path of a program that can make a conda environment, downloading micromamba if there is none.
package_manager() {
  local version=2.9.0-0
  local releases=${TUNDISH_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}
  local url=$releases/$version/micromamba-linux-64 program=$cache/micromamba-$version published
  command -v micromamba || command -v mamba || command -v conda || {
    if [[ ! -x $program ]]; then
      echo "Downloading micromamba $version" >&2
      mkdir -p "$cache"
      curl -fsSL -o "$program.part" "$url" || return
      published=$(curl -fsSL "$url.sha256") || return
      if ! sha256sum --check --status <<<"${published%% *}  $program.part"; then
        rm "$program.part"
        echo "The download of micromamba does not match its published checksum." >&2
        return 1
      fi
      chmod +x "$program.part"
      mv "$program.part" "$program"
    fi
    echo "$program"
  }
}

# environment FILE WHAT: prints the folder of the conda environment that FILE describes, installing it once.
environment() {
  local hash manager prefix
  hash=$(sha256sum <"$1")
  prefix=$cache/env-${hash:0:16}
  if [[ ! -e $prefix/.complete ]]; then
    mkdir -p "$cache"
    (
      flock 9
      [[ -e $prefix/.complete ]] && exit
      manager=$(package_manager) || exit
      echo "Installing $2 in $prefix" >&2
      rm -rf "$prefix"
      MAMBA_ROOT_PREFIX=$cache/mamba "$manager" env create --yes --quiet --prefix "$prefix" \
        --file "$1" >&2 </dev/null || exit
      touch "$prefix/.complete"
    ) 9>"$cache/install.lock" || return
  fi
  echo "$prefix"
}

use_toolchain() {
  local packages=$root/environment.yml
  if [[ -n ${TUNDISH_CUDA:-} ]]; then
    packages=$cache/environment-cuda.yml
    mkdir -p "$cache"
    sed 's/cpu_generic\*/cuda129_generic*\n  - cuda-nvcc=12.9\n  - cuda-libraries-dev=12.9\n  - cuda-nvtx-dev=12.9/' \
      "$root/environment.yml" >"$packages"
    # The machine that builds needs no GPU.
    export CONDA_OVERRIDE_CUDA=12.9 TORCH_CUDA_ARCH_LIST=8.0
  fi
  TUNDISH_TOOLCHAIN=$(environment "$packages" "the toolchain (3 GB, once)") || return
  export TUNDISH_TOOLCHAIN
  export PATH=$root/build/bin:$TUNDISH_TOOLCHAIN/bin:$PATH
  export CCACHE_DIR=$cache/ccache CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}

# Brings the given Ninja targets up to date, one build at a time. Silent when there is nothing to do.
# After use_preset it builds that preset.
build() {
  local folder=build${preset:+/$preset}
  mkdir -p "$root/$folder"
  (
    flock 9
    cd "$root" || exit
    if [[ $(cat "$folder/toolchain" 2>/dev/null) != "$TUNDISH_TOOLCHAIN" ]]; then
      cmake --fresh --preset "${preset:-default}" -Wno-author || exit
      echo "$TUNDISH_TOOLCHAIN" >"$folder/toolchain"
    fi
    [[ $(ninja -C "$folder" -n "$@" 2>&1) == *"no work to do"* ]] || ninja -C "$folder" -j "$(nproc)" -k 5 "$@"
  ) 9>"$root/build/build.lock" >&2 </dev/null
}

# use_preset asan|tsan: from here on, builds and runs the programs of that CMake preset.
use_preset() {
  preset=$1
  export PATH=$root/build/$preset/bin:$PATH
  # The libraries are not instrumented, so the marks that their headers put on containers and arenas go stale.
  export ASAN_OPTIONS=detect_container_overflow=0:allow_user_poisoning=0:detect_odr_violation=0:quarantine_size_mb=64
  export LSAN_OPTIONS=suppressions=$root/tools/lib/leaks.txt:print_suppressions=0
  export UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1
}
