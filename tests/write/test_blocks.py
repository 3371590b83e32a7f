from hypothesis import given
from hypothesis import strategies as st

from grader.write.draft.blocks import write_refreshed
from grader.write.markdown import front_matter


def draft_of(title="Draft", **blocks):
    parts = (f"<!-- begin {name} -->\n{text}\n<!-- end {name} -->" for name, text in blocks.items())
    return f"---\ntitle: {title}\n---\n" + "\n".join(parts)


def paragraphs(path):
    body = front_matter.split(path.read_text())[1]
    return body[: body.index("<!-- drafted")].strip().split("\n\n")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_paragraphs_are_replaced_added_and_removed(tmp_path):
    path = tmp_path / "a.md"
    write_refreshed(path, draft_of(a="One", b="Two", c="Three"))
    edit(path, "One", "One\n\nOurs")
    assert write_refreshed(path, draft_of(z="Zero", a="Uno", c="Three", d="Four")) == []
    assert paragraphs(path) == ["Zero", "Uno", "Ours", "Three", "Four"]


def test_an_edited_paragraph_is_left_and_told_of_when_it_is_stale(tmp_path):
    path = tmp_path / "a.md"
    write_refreshed(path, draft_of(a="One", b="> TODO Why?"))
    edit(path, "One", "One, and more")
    edit(path, "> TODO Why?", "Because.")
    assert write_refreshed(path, draft_of(a="One", b="> TODO How?")) == []
    assert write_refreshed(path, draft_of(a="Uno", b="> TODO How?")) == ["a"]
    assert paragraphs(path) == ["One, and more", "Because."]
    assert "Uno" in (tmp_path / "a.md.new").read_text()


def test_a_table_that_an_editor_has_padded_is_still_refreshed(tmp_path):
    path = tmp_path / "a.md"
    write_refreshed(path, draft_of(table="| a |\n| --: |\n| 1 |"))
    edit(path, "| --: |\n| 1 |", "| -----: |\n|      1 |")
    write_refreshed(path, draft_of(table="| a |\n| --: |\n| 2 |"))
    assert paragraphs(path) == ["| a |\n| --: |\n| 2 |"]


def test_their_title_and_their_own_fields_stay(tmp_path):
    path = tmp_path / "a.md"
    write_refreshed(path, draft_of("First", a="One"))
    write_refreshed(path, draft_of("Second", a="One"))
    edit(path, "title: Second", "title: Ours\nsupervisor: Somebody")
    for title in ("Third", "Fourth"):
        write_refreshed(path, draft_of(title, a="One"))
        assert "title: Ours\n" in path.read_text()
        assert "supervisor: Somebody\n" in path.read_text()


def test_a_file_that_was_never_drafted_is_not_touched(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(b"# Ours\r\n")
    assert write_refreshed(path, draft_of(a="One")) == ["a"]
    assert path.read_bytes() == b"# Ours\r\n"


drafts = st.dictionaries(
    st.sampled_from("abcde"), st.sampled_from(["One", "Two", "> TODO"]), min_size=1
)


@given(drafts, drafts, st.lists(st.tuples(st.integers(0, 9), st.booleans()), max_size=5))
def test_nothing_that_they_wrote_is_lost(tmp_path_factory, first, second, edits):
    path = tmp_path_factory.mktemp("blocks") / "a.md"
    write_refreshed(path, draft_of(**first))
    parts = path.read_text().split("\n\n")
    for number, (at, apart) in enumerate(edits):
        parts[1 + at % (len(parts) - 1)] += ("\n\n" if apart else " ") + f"Own {number}."
    path.write_text("\n\n".join(parts))
    write_refreshed(path, draft_of(**second))
    assert all(path.read_text().count(f"Own {number}.") == 1 for number in range(len(edits)))
