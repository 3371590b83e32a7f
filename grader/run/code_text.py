"""The code in a file of any kind that can be run."""

from grader.handin.files import File
from grader.isolation import isolated
from grader.run.matlab.live import read_live_script
from grader.run.python.notebooks import read_notebook
from grader.run.sources import source_text


def code_of(file: File) -> str:
    if file.suffix == ".mlx":
        return isolated(read_live_script, file.path)[0]
    if file.suffix == ".ipynb":
        return "\n".join(isolated(read_notebook, file.path)[0])
    return source_text(file)
