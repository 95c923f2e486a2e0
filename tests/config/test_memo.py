import pytest

from appliance.config.document import Document
from appliance.config.knowledge import read_passages
from appliance.config.memo import Memo
from appliance.config.problems import OfficeError
from appliance.language.pack import load_language


def test_each_content_is_made_once_until_there_is_no_room():
    memo, made = Memo(room=8, size_of=len), []
    for text in ("one", "two", "one", "six", "one", "two", "too long to fit", "too long to fit", "two"):
        assert memo.of(text, lambda text=text: made.append(text) or text.upper()) == text.upper()
    assert made == ["one", "two", "six", "two", "too long to fit", "two"]


def test_documents_of_one_text_share_neither_their_values_nor_their_names(tmp_path):
    text = "hours: &usual [9-5]\nstaff: {Pat: *usual}\n"
    Document(tmp_path / "one.yaml", text).data["hours"].clear()
    other = Document(tmp_path / "other.yaml", text)
    assert other.data == {"hours": ["9-5"], "staff": {"Pat": ["9-5"]}}
    assert str(other.problem(("staff", "Pat"), "is away")) == f"{tmp_path}/other.yaml:2: is away"
    for name in ("one.yaml", "other.yaml"):
        with pytest.raises(OfficeError, match=f"{name}:2: duplicate"):
            Document(tmp_path / name, "a: 1\na: 2")


def test_knowledge_follows_its_content_its_kind_and_its_source(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text)
        return [
            (each.text, each.source) for each in read_passages(tmp_path / name, load_language("en"), name)
        ]

    assert read("fees.md", "It costs **$5**.") == [("It costs $5.", "fees.md")]
    assert read("fees.md", "It costs **$6**.") == [("It costs $6.", "fees.md")]
    assert read("copy.md", "It costs **$6**.") == [("It costs $6.", "copy.md")]
    assert read("fees.html", "It costs **$6**.") == [("It costs **$6**.", "fees.html")]
