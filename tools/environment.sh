# Sourced by the project's scripts. Environments live in the user's cache folder, so that clones share them.

sentio_cache=${XDG_CACHE_HOME:-$HOME/.cache}/sentio

# Prints the path of a conda client, and fetches micromamba if there is none.
conda_client() {
  local fetched=$sentio_cache/micromamba platform=linux-64 client
  for client in micromamba mamba conda "$fetched"; do
    command -v "$client" && return
  done
  [ "$(uname -m)" = aarch64 ] && platform=linux-aarch64
  local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
  echo "Downloading micromamba" >&2
  curl -fsSL --retry 3 -o "$fetched.part" "$url" || wget -qO "$fetched.part" "$url" || {
    echo "Could not download $url. Install micromamba, mamba or conda, and run this again." >&2
    return 1
  }
  chmod +x "$fetched.part" && mv "$fetched.part" "$fetched" && echo "$fetched"
}

# Prints the folder of the environment that the file $1 describes, and installs it first if need be.
environment_for() {
  local prefix client packages wheels
  prefix=$sentio_cache/env-$(sha256sum <"$1" | cut -c1-12)
  if [ ! -e "$prefix/.complete" ]; then
    mkdir -p "$sentio_cache"
    (
      flock 9
      [ -e "$prefix/.complete" ] && exit
      client=$(conda_client) || exit
      mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' "$1" | grep -vx pip:)
      mapfile -t wheels < <(sed -n 's/^    - //p' "$1")
      echo "Installing the packages of $1 into $prefix"
      rm -rf "$prefix"
      MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$sentio_cache/mamba} \
        "$client" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "${packages[@]}" &&
        { [ ${#wheels[@]} = 0 ] || "$prefix/bin/python" -m pip install --quiet --root-user-action=ignore "${wheels[@]}"; } &&
        touch "$prefix/.complete"
    ) 9>"$sentio_cache/install.lock" </dev/null >&2 || return
  fi
  echo "$prefix"
}

# The same for the project at $1: with the CUDA build of LibTorch if there is an NVIDIA GPU, unless SENTIO_CUDA=0.
toolchain_for() {
  local variant=$sentio_cache/environment-cuda.yml
  if [ "${SENTIO_CUDA-}" != 0 ] && nvidia-smi -L &>/dev/null; then
    mkdir -p "$sentio_cache"
    sed '/libtorch=/s/cpu/cuda/' "$1/environment.yml" >"$variant.$$" && mv "$variant.$$" "$variant"
    environment_for "$variant" && return
    echo "Could not install LibTorch for CUDA. To build for the CPU, run this again with SENTIO_CUDA=0." >&2
    return 1
  fi
  environment_for "$1/environment.yml"
}

# Prints the folder of each control group that this process is in, and of those above it, under the root $1.
cgroup_folders() {
  local controllers group
  [ -r "$1/proc/self/cgroup" ] || return 0
  while IFS=: read -r _ controllers group; do
    group=${group%/}
    while [[ $group == /* ]]; do
      echo "$1/sys/fs/cgroup/$controllers$group"
      group=${group%/*}
    done
    echo "$1/sys/fs/cgroup/$controllers"
  done <"$1/proc/self/cgroup"
}

# Prints how many compilers fit in the cores and memory of the machine and of its control groups, whose files are under
# the root $1. A file that includes LibTorch takes up to 2 GB to compile.
build_jobs() {
  local root=${1-} folder bytes quota period
  {
    nproc
    awk '/MemAvailable/ { print int($2 / 2000000) + 1 }' "$root/proc/meminfo"
    while read -r folder; do
      bytes=$(cat "$folder/memory.max" "$folder/memory.limit_in_bytes" 2>/dev/null || true)
      if [[ $bytes =~ ^[0-9]+$ ]]; then echo $((bytes / 2000000000)); fi
      read -r quota period < <(cat "$folder"/cpu.{max,cfs_quota_us,cfs_period_us} 2>/dev/null | xargs) || true
      if [[ $quota =~ ^[0-9]+$ ]]; then echo $(((quota + period - 1) / period)); fi
    done < <(cgroup_folders "$root")
  } | awk 'NR == 1 || $1 < least { least = $1 } END { print (least < 1 ? 1 : least) }'
}

# Builds the targets $3... of the project at $1 in the folder $2. The array `configure` may hold more options for CMake.
build_in() (
  local root=$1 folder=$2 toolchain
  shift 2
  toolchain=$(toolchain_for "$root") || exit
  export PATH=$toolchain/bin:$PATH
  export CCACHE_DIR=$sentio_cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  mkdir -p "$folder"
  exec 9>"$folder/build.lock"
  flock 9
  local recipe="$root $toolchain${configure[*]+ ${configure[*]}}"
  if [ "$(cat "$folder/configured_for" 2>/dev/null)" != "$recipe" ]; then
    cmake --fresh -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$toolchain" \
      -DCMAKE_CXX_COMPILER="$toolchain/bin/g++" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${configure[@]}" >&2 || exit
    echo "$recipe" >"$folder/configured_for"
  fi
  ninja -C "$folder" -j "$(build_jobs)" "$@" </dev/null |
    sed -u -e '/^ninja: no work to do/d' -e '/^ninja: Entering/d' -e '/Re-checking globbed/d' >&2
  exit "${PIPESTATUS[0]}"
)
