import pytest

from verify import InputError
from verify.suite.collection import collect, within

TRUE = "ForAll([t], then=t**2 + t > -1)"


def test_ids_match_by_whole_segments():
    assert within("p.eq-2.1", "p.eq-2")
    assert not within("p.eq-20", "p.eq-2")


def test_ancestors_steps_and_repairs_come_along(claim_file):
    claim_file(
        f"""
        lemma = Claim("p.lemma", "", {TRUE}, uses=["alt2eg.lemma-B.2"])
        more = [Claim("p.step", "", {TRUE}, step_of="p.lemma"), [Claim("p.fix", "", {TRUE}, repairs="p.step")]]
        """
    )
    folder = claim_file(f'theorem = Claim("p.thm", "", {TRUE}, uses=["p.lemma"])', "more/theorem.py").parent.parent
    selection = collect([str(folder)])
    assert set(selection.entries) == {"p.lemma", "p.step", "p.fix", "p.thm", "alt2eg.lemma-B.2"}
    assert selection.entries["p.lemma"].uses == ("alt2eg.lemma-B.2", "p.step")


def test_a_claim_that_a_neighbour_imports_is_one_claim(claim_file):
    claim_file(f'lemma = Claim("p.lemma", "", {TRUE})', "shared_lemma.py")
    folder = claim_file("from shared_lemma import lemma").parent
    assert list(collect([str(folder)]).entries) == ["p.lemma"]


def test_two_files_cannot_each_take_another_claim_of_one_line_and_id(claim_file):
    claim_file('twins = [Claim("p.a", "", ForAll([t], then=t**2 + t > k)) for k in (-1, 1)]', "twin_maker.py")
    files = [str(claim_file(f"import twin_maker; a = twin_maker.twins[{k}]", f"takes_{k}.py")) for k in (0, 1)]
    with pytest.raises(InputError, match="two claims"):
        collect(files)


def test_a_file_as_windows_saves_it(tmp_path, claim_file):
    path = claim_file(f'a = Claim("p.a", "σ", {TRUE})\n')
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert collect([str(path)]).entries["p.a"].claim.title == "σ"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "holds no claim"),
        ("a = (", r"claims\.py:2: SyntaxError"),
        ("\nimport sys; sys.exit(0)", r"claims\.py:3: SystemExit"),
        ('a = Claim("p.a", "", ForAll([t], then=u > 0))', r"claims\.py:2: NameError"),
        ('a = Claim("p.a", "", ForAll([t], then=t > 0.5))', r"claims\.py:2: .*float"),
        ('a = Claim("p.a", "", ForAll([t], then=t > Symbol("u")))', r"claims\.py:2: unknown symbol u"),
        (f'a = Claim("p.a", "", {TRUE}, printed="x < 1")', "must map labels"),
        (f'a = Claim("p.a", "", {TRUE}, printed={{"then": 1}})', "must map labels"),
        (f'a = Claim("../a", "", {TRUE})', "is no id"),
        (f'a = Claim("p.a", "", {TRUE})\nb = Claim("p.a", "", {TRUE})', "two claims"),
        (f'a = [Claim("p.a", "", {TRUE}) for _ in range(2)]', "two claims"),
        ('for k in (-9, 1):\n a = Claim("p.a", "", ForAll([t], then=t**2 + t > -k))', r"claims\.py:3: no module-level"),
        (f'a = {{c.id: c for c in [Claim("p.a", "", {TRUE}) for _ in range(2)]}}', "no module-level name"),
        (f'a = Claim("p.a", "", {TRUE})\nb = (Claim(k, "", {TRUE}) for k in "xy")', "the generator b"),
        (f'a = Claim("p.a", "", {TRUE}, enough="refuted")', "enough must be one of"),
        (f'a = Claim("p.a", "", {TRUE}, mistake=Mistake("blunder", ""))', "one of the kinds"),
        (f'a = Claim("alt2eg.thm-5.3", "", {TRUE})', "two claims"),
        (f'a = Claim("p.a", "", {TRUE}, uses=["p.b"])', "uses p.b, which is no claim"),
        (f'a = Claim("p.a", "", {TRUE}, repairs="p.b")', "repairs p.b, which is no claim"),
        (f'a = Claim("p.a", "", {TRUE}, uses=["p.b"])\nb = Claim("p.b", "", {TRUE}, uses=["p.a"])', "cycle"),
        (f'a = Claim("p.a", "", {TRUE})\nClaim("p.b", "", {TRUE})', r"claims\.py:3: no module-level name holds p\.b"),
        (f'a = Claim("p.a", "", {TRUE})\na = Claim("p.b", "", {TRUE})', r"claims\.py:2: no module-level name"),
        (f'a = Claim("p.a", "", {TRUE})\nclass Box:\n b = Claim("p.b", "", {TRUE})', r"holds p\.b"),
    ],
)
def test_bad_files_are_refused_with_their_cause(claim_file, body, cause):
    with pytest.raises(InputError, match=cause):
        collect([str(claim_file(body))])


def test_an_unknown_id_gets_a_suggestion():
    with pytest.raises(InputError, match=r"did you mean alt2eg\.thm-5\.3\?"):
        collect(["alt2eg.thm5.3"])
