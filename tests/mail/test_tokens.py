import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailwren.mail.tokens import bare_subject, references, words


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=127)))
def test_one_foreign_letter_changes_no_other_word(text):
    assert words(f"{text} é") == [*words(text), "é"]


def test_forms_of_one_word_are_the_same_word():
    assert words("Straße cafe\u0301 ＡＢＣ") == words("STRASSE café abc")


@pytest.mark.parametrize("typed", ["2024-0173", "2024/0173", "(2024.0173)", "Nr. ２０２４-０１７３,"])
def test_a_reference_is_whole_however_it_is_joined(typed):
    assert references(typed) == ["2024-0173"]


@pytest.mark.parametrize("marks", ["Re: ", "RE[2]: AW: ", "回复：", "[choir] Re: ", "답장: Fwd: "])
def test_reply_marks_are_no_part_of_a_subject(marks):
    assert bare_subject(f"{marks}Regatta: day two") == "Regatta: day two"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from(["Plain", "x" * 45, "Größe", "“quoted”", "发票号", "हिन्दी", "a—b", "ＡＢ", "😀", "a_1"]))
)
def test_the_words_of_a_text_are_those_of_its_parts(parts):
    assert words(" ".join(parts)) == [word for part in parts for word in words(part)]
