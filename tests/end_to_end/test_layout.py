"""The folders of each module include one way, in the order that docs/architecture.md gives."""

import re

import pytest
from support import PROJECT

MODULES = ["app", "execute", "textClassifierModel", "data_util"]


def documented_folders(module):
    page = (PROJECT / "docs/architecture.md").read_text()
    row = re.search(rf"^\| `{module}` \|.*\|(.*)\|$", page, re.MULTILINE)
    return re.findall(r"`(\w+)`", row[1])


@pytest.mark.parametrize("module", MODULES)
def test_a_folder_includes_only_those_below_it(module):
    folders = documented_folders(module)
    assert sorted(folders) == sorted({path.parent.name for path in (PROJECT / module).glob("*/*")})

    def height(path):
        return folders.index(path.split("/")[0]) if "/" in path else len(folders)

    upward = [
        (str(source), included)
        for source in (PROJECT / module).rglob("*.[hc]*")
        for included in re.findall(rf'#include "{module}/(.*)"', source.read_text())
        if height(included) > height(source.relative_to(PROJECT / module).as_posix())
    ]
    assert upward == []
