import pytest

from support import scan_files


@pytest.mark.parametrize(
    ("sentence", "reported"),
    [
        ("There is support for it in the reader.", []),
        ("Later there will be support for tiles.", []),
        ("This layout is support by the reader.", ["support"]),
        ("Tell the connectee when the wire is cut.", []),
        ("Both wires are connectee to the port.", ["connectee"]),
        ("Store the resultt of the sum.", ["resultt"]),
    ],
)
def test_nouns_are_not_taken_for_verbs(sentence, reported):
    findings = scan_files({"a.md": f"{sentence}\n"}, "spelling").findings
    assert [finding.text for finding in findings] == reported


def test_a_participle_is_made_of_a_name_in_the_code():
    comment = "// Unclocked assertions are sampled at once.\n"
    assert scan_files({"a.cpp": f"{comment}int clock;\n"}, "spelling").findings == []
    assert scan_files({"a.cpp": f"{comment}int lock;\n"}, "spelling").findings
    assert scan_files({"a.cpp": "// The eraseing area.\nint erase;\n"}, "spelling").findings
