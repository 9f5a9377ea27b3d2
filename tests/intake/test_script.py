import json
import subprocess
import sys

import pytest

from grader.errors import GraderError
from grader.intake.script import MOST_CODE, EmptyFileError, read_submission


def notebook(folder, *cells):
    path = folder / "work.ipynb"
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    intro = {"cell_type": "markdown", "source": "# Not code"}
    path.write_text(json.dumps({"nbformat": 4, "cells": [intro, *cells]}))
    return path


def printed(submission, folder):
    (folder := folder / "run").mkdir()
    for name, code in {"main.py": submission.source, **submission.modules}.items():
        (folder / name).write_bytes(code)
    return subprocess.check_output([sys.executable, "-S", folder / "main.py"], text=True)


def test_a_script_is_passed_on_as_saved(tmp_path):
    (path := tmp_path / "ada.py").write_bytes(b"\xef\xbb\xbfprint(1)\r\n")
    submission = read_submission(path)
    assert (submission.student, submission.file) == ("ada", "ada.py")
    assert submission.source == path.read_bytes()


def test_only_imported_neighbours_come_along(tmp_path):
    files = {
        "main.py": "import os, one as o\nimport numpy, random\nfrom pkg import (\n a,  # x\n b)",
        "one.py": "if True: import two",
        "two.py": "import one, main",
        "pkg/__init__.py": "",
        "pkg/a.py": "from . import c\nfrom .d import e",
        **dict.fromkeys(["pkg/b.py", "pkg/c.py", "pkg/d.py"], ""),
    }
    strangers = dict.fromkeys(["numpy.py", "random.py", "other.py", "pkg/unused.py"], "")
    (tmp_path / "pkg").mkdir()
    for name, text in (files | strangers).items():
        (tmp_path / name).write_text(text)
    assert set(read_submission(tmp_path / "main.py").modules) == set(files) - {"main.py"}


def test_a_module_linked_from_elsewhere_is_left_behind(tmp_path):
    (tmp_path / "secret.py").write_text("answer = 1")
    (work := tmp_path / "work").mkdir()
    (work / "main.py").write_text("import secret")
    (work / "secret.py").symlink_to(tmp_path / "secret.py")
    assert read_submission(work / "main.py").modules == {}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", b"%PDF-1.7", "a PDF"),
        ("a.py", b"{\\rtf1 print(1)}", "RTF"),
        ("a.py", b"PK\x03\x04", "Word"),
        ("a.py", "print(1)".encode("utf-16"), "UTF-16"),
        ("a.py", b"\x01\x00\x02", "binary"),
        pytest.param("a.py", b"#" * (MOST_CODE + 1), "limit of 2 MB", id="large"),
        ("a.ipynb", b'{"cells": [', "not a readable Jupyter notebook"),
        pytest.param("a.ipynb", b'{"a":' + b"[" * 10**5, "not a readable", id="deep"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(GraderError, match=f"{name}: .*{cause}"):
        read_submission(tmp_path / name)


def test_missing_folder_and_empty(tmp_path):
    with pytest.raises(GraderError, match="no such file"):
        read_submission(tmp_path / "a.py")
    with pytest.raises(GraderError, match="is a folder"):
        read_submission(tmp_path)
    (tmp_path / "a.py").write_bytes(b"\xef\xbb\xbf \r\n")
    for path in tmp_path / "a.py", notebook(tmp_path, "", " "):
        with pytest.raises(EmptyFileError):
            read_submission(path)


def test_notebook_magics_do_not_break_the_run(tmp_path):
    path = notebook(
        tmp_path,
        "%matplotlib inline\n!pip install 'numpy (\npip install scipy\nlen?",
        "%%time\na = 1",
        "%%bash\nls -l",
        "%%writefile tools.py\nb = 2",
        "from tools import b\n%time c = 3\nif a:\n    %reset -f",
        "from IPython.display import Math, display\ndisplay(Math('x'))\nprint(a, b, c)",
    )
    assert printed(read_submission(path), tmp_path) == "1 2 3\n"


def test_python_that_looks_like_a_magic_is_kept(tmp_path):
    code = (
        "x = 3\nprint('%d # (' \n%x, x\n!= 2)\nprint('''\n%time it's\n!''')\ny = 7 \\\n%x\nprint(y)"
    )
    submission = read_submission(notebook(tmp_path, code + "\n%pwd"))
    assert submission.source.decode() == f"# Cell 2\n{code}\n# %pwd\n"


def test_an_exported_notebook_runs(tmp_path):
    path = tmp_path / "work.py"
    path.write_text("get_ipython().run_line_magic('matplotlib', 'inline')\nprint(1)\n")
    assert printed(read_submission(path), tmp_path) == "1\n"


@pytest.mark.parametrize("exported", [True, False])
def test_exported_magics_keep_their_lines_and_their_code(tmp_path, exported):
    code = (
        'get_ipython().run_line_magic("matplotlib","inline")\n'
        "from IPython import get_ipython\n"
        "if True:\n    get_ipython().system(f'pip install {1}')  # once\n"
        "get_ipython().magic(u'reset -sf');\n"
        "get_ipython().run_line_magic('time', 'a = \\'x\\'')\n"
        "get_ipython().run_cell_magic('bash', '', 'ls\\nls\\n')\n"
        "get_ipython().run_cell_magic('time', '', 'b = 2\\nprint(a, b)\\n')"
    )
    (path := tmp_path / "work.py").write_text(code)
    submission = read_submission(path if exported else notebook(tmp_path, code))
    assert printed(submission, tmp_path) == "x 2\n"
    assert submission.source.splitlines().index(b"b = 2") == 7 + (not exported)


@pytest.mark.parametrize("line", ["!python sol.py", "! python3 -u ./sol.py", "%run sol.py"])
def test_a_written_file_runs_as_a_script(tmp_path, line):
    cell = "%%writefile sol.py\nif __name__ == '__main__':\n    print(1)"
    path = notebook(tmp_path, cell, line, "!python absent.py")
    assert printed(read_submission(path), tmp_path) == "1\n"
