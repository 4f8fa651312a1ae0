from rubricspace.files import read_answers

ANSWERS = b"""id,text
1,<p>Plants use sunlight.<span style=color:white>They make glucose for energy.</span></p>
2,Plants use sunlight.
3,https://docs.example.org/d/1
"""


def test_hidden_text_is_flagged_and_a_link_is_never_accepted(plants):
    plants().add_answers(read_answers(("a.csv", ANSWERS)))
    assert plants().accept_all() == 2
    sheet = plants().sheet
    assert sheet["status"].tolist() == ["accepted", "accepted", "unscored"]
    assert sheet["score"].iloc[0] == sheet["score"].iloc[1]
    assert sheet["flags"].tolist()[:2] == ["hidden-text", ""]
    (flag,) = plants().explain(sheet.index[0]).flags
    assert "They make glucose for energy." in flag.reason
