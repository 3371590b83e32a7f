import io
import tempfile
from pathlib import Path

import flask
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.datastructures import FileStorage, MultiDict

from grader.web.uploads import limit_uploads, save_uploads

PARTS = st.sampled_from(["a", "2", "3", "a.csv", "..", "", "C:", "å\0\n", "x" * 300, "<b>", "a. "])
NAMES = st.builds(str.join, st.sampled_from("/\\"), st.lists(PARTS, max_size=12))


@given(st.lists(NAMES, min_size=1, max_size=6), st.sampled_from(["a", "2", "a.csv"]))
def test_every_upload_is_kept_whole_and_inside_its_folder(paths, last):
    app = flask.Flask(__name__)
    limit_uploads(app, 1, 10)
    contents = [str(number).encode() for number in range(len(paths))]
    with tempfile.TemporaryDirectory() as scratch, app.test_request_context():
        flask.request.files = MultiDict(
            ("files", FileStorage(io.BytesIO(content), f"{path}/{last}"))
            for path, content in zip(paths, contents, strict=True)
        )
        folder = Path(scratch, "deep", "upload")
        assert save_uploads("files", folder).is_relative_to(folder)
        saved = [path for path in Path(scratch).rglob("*") if path.is_file()]
        assert sorted(path.read_bytes() for path in saved) == contents
        assert all(path.is_relative_to(folder) and path.name == last for path in saved)
