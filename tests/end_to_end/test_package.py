"""What `cmake --install` puts in place, used from another folder."""

import json
import subprocess
from pathlib import Path

import pytest
from support import ENGLISH, PROGRAM, PROJECT, build_setting, sentio


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run(build_setting("CMAKE_COMMAND"), "--install", Path(PROGRAM).parent, "--prefix", folder)
    return folder


def test_the_installed_program_has_its_sample_inside(prefix, tmp_path):
    program = prefix / "bin/sentio"
    assert run(program, "--version") == f"sentio {build_setting('CMAKE_PROJECT_VERSION')}\n"
    assert run(program, "init", cwd=tmp_path, env={}) == "config.ini\n"
    run(program, "config.ini", "--folds", 0, cwd=tmp_path, env={})
    assert json.loads((tmp_path / "model_data/sample/config.json").read_text())["is_sample"]
    (tmp_path / "config.ini").write_text("epochs = 9")
    assert "is left as it is" in sentio("init", cwd=tmp_path, status=2).stderr


def test_the_example_builds_against_the_installed_package(prefix, tmp_path):
    cmake = build_setting("CMAKE_COMMAND")
    tools = [
        f"-D{name}={build_setting(name)}" for name in ("CMAKE_CXX_COMPILER", "CMAKE_MAKE_PROGRAM", "CMAKE_GENERATOR")
    ]
    run(cmake, "-S", PROJECT / "examples/ten_lines", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *tools)
    run(cmake, "--build", tmp_path)
    sentio("init", cwd=tmp_path)
    label, confidence = run(tmp_path / "ten_lines", cwd=tmp_path).split()
    line = sentio(
        "predict", tmp_path / "model_data/example", "--text", "The soup was cold and the waiter was rude"
    ).stdout
    assert label == line.split()[0] == "negative"
    assert float(confidence) == pytest.approx(float(line.split()[1]), abs=1e-5)


def test_no_library_is_loaded_from_the_current_folder(tmp_path):
    (tmp_path / "libc.so.6").write_text("not a library")
    assert sentio("--version", cwd=tmp_path).stdout.startswith("sentio")


def test_init_writes_a_job_that_trains(tmp_path):
    data = tmp_path / "my data/may #2.csv"
    data.parent.mkdir()
    data.write_text(ENGLISH.read_text().replace("text,label", '"what; they said",评价 #1', 1), encoding="utf-16")
    assert sentio("init", "my data/may #2.csv", "--out", "jobs/may.ini", cwd=tmp_path).stdout == "jobs/may.ini\n"
    job = tmp_path / "jobs/may.ini"
    assert 'text_column = "what; they said"' in job.read_text() and "#   positive: " in job.read_text()
    sentio(job, "--folds", 0)
    assert (tmp_path / "jobs/model_data/may/config.json").exists()
    job.write_text(job.read_text() + "epochs = 9\n")
    assert "is left as it is" in sentio("init", data, "--out", job, status=2).stderr
