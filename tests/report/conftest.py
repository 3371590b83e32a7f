import pytest

from tests.support import assess


@pytest.fixture
def checked(tmp_path):
    """Checks Markdown as a report that is handed in by itself."""

    def check(text, answers, **settings):
        path = tmp_path / "report.md"
        path.write_text(text, encoding="utf-8")
        return assess(path, answers, **settings)

    return check
