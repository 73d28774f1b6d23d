"""How many compilers ./run starts, on a machine with 16 cores."""

import subprocess

import pytest
from support import PROJECT

GB = 10**9


@pytest.mark.parametrize(
    ("host_gb", "limits", "jobs"),
    [
        (256, {}, 16),
        (5, {}, 3),
        (256, {"pod/job/memory.max": "max", "pod/job/cpu.max": "max 100000"}, 16),
        (256, {"pod/job/memory.max": 8 * GB, "pod/memory.max": 4 * GB}, 2),
        (256, {"memory.max": GB}, 1),
        (256, {"memory/old/memory.limit_in_bytes": 6 * GB, "memory/memory.limit_in_bytes": 2**63 - 4096}, 3),
        (256, {"pod/cpu.max": "350000 100000"}, 4),
        (256, {"cpu,cpuacct/cpu.cfs_quota_us": 500000, "cpu,cpuacct/cpu.cfs_period_us": 100000}, 5),
        (256, {"cpu,cpuacct/cpu.cfs_quota_us": -1, "cpu,cpuacct/cpu.cfs_period_us": 100000}, 16),
    ],
)
def test_the_build_fits_the_control_group(host_gb, limits, jobs, tmp_path):
    files = {f"sys/fs/cgroup/{name}": value for name, value in limits.items()}
    files["proc/meminfo"] = f"MemAvailable: {host_gb * GB // 1000} kB"
    files["proc/self/cgroup"] = "4:memory:/old\n2:cpu,cpuacct:/\n0::/pod/job"
    for name, value in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    script = 'set -euo pipefail; source "$1"; nproc() { echo 16; }; build_jobs "$2"'
    printed = subprocess.check_output(["bash", "-c", script, "-", PROJECT / "tools/environment.sh", tmp_path])
    assert int(printed) == jobs
