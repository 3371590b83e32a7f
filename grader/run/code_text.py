"""The code in a file of any kind that can be run."""

from grader.handin.files import File
from grader.isolation import isolated
from grader.run.matlab.live import read_matlab
from grader.run.python.notebooks import read_notebook
from grader.run.sources import source_text


def code_of(file: File) -> str:
    if file.suffix in (".m", ".mlx"):
        return read_matlab(file)[0]
    if file.suffix == ".ipynb":
        return "\n".join(isolated(read_notebook, file.path)[0])
    return source_text(file)
