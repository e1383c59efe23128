"""The paper's running example and walk-throughs, on pages about bands, albums and pressings."""

import pytest

from unweave import Mismatch
from unweave.roadrunner.study import (
    Encoding,
    List,
    ListInstance,
    Optional,
    OptionalInstance,
    Tuple,
    U,
    instance_of,
    is_rich,
    labelled,
    lub,
    match,
    schema_of,
    subsumes,
    tokenize,
    type_of,
    underused,
)

BAND = Tuple(U, Optional(U), List(Tuple(U, List(Tuple(U)))))
TAGGING = {
    "root": ("<html><head></head><body>", "</body></html>"),
    "root.1": ("<img/><b>", "</b>"),
    "root.2": ("<a>", "</a>"),
    "root.2.0": ("<tt>", "</tt>"),
    "root.3": ("<ul>", "</ul>"),
    "root.3.0": ("<li><img/>", "</li>"),
    "root.3.0.1": ("<i>", "</i>"),
    "root.3.0.2": ("<p>", "</p>"),
    "root.3.0.2.0": ("<b>", "</b>"),
    "root.3.0.2.0.1": ("<br/>", "<img/>"),
}
ENC = Encoding(BAND, TAGGING)
FIGURE_3 = (
    "<html><head></head><body><img/><b>#PCDATA</b><a>(<tt>#PCDATA</tt>)?</a>"
    "<ul>(<li><img/><i>#PCDATA</i><p>(<b><br/>#PCDATA<img/></b>)+</p></li>)+</ul></body></html>"
)


def band(name, email, **albums):
    listed = (Tuple(title, ListInstance(*map(Tuple, pressings))) for title, pressings in albums.items())
    return Tuple(name, email and OptionalInstance(email), ListInstance(*listed))


def page(instance):
    return tokenize(str(ENC(instance)))


OWLS = band("The Owls", "owls@example.org", Dusk=["LP, 1971"], Dawn=["LP, 1974", "CD, 1990"])
MOTHS = band("Moths", None, Lamp=["LP, 1980"], Wool=["EP, 1982"], Dust=["CD, 1999"])
NEWTS = band("Newts", "newts@example.org", Pond=["CD, 2004"])


def test_figure_3_needs_a_third_page_for_a_second_address():
    assert underused([OWLS, MOTHS], BAND) == ["root.2.0"]
    assert str(match([page(OWLS), page(MOTHS)])) == FIGURE_3.replace("<tt>#PCDATA", "<tt>owls@example.org")
    assert is_rich([OWLS, MOTHS, NEWTS], BAND)
    assert str(match([page(OWLS), page(MOTHS), page(NEWTS)])) == FIGURE_3


def test_the_type_and_the_instances_come_back():
    grammar = match(map(page, [NEWTS, MOTHS, OWLS]))
    assert grammar == ENC(BAND)
    assert type_of(grammar) == BAND
    assert instance_of(grammar, page(MOTHS)) == MOTHS
    assert schema_of(grammar) == "A(B)?(C(D)+)+"
    with pytest.raises(Mismatch):
        instance_of(grammar, tokenize("<p>Moths</p>"))


def test_the_schema_of_figure_1():
    sigma = Tuple(U, Optional(U), List(Tuple(U, List(Tuple(U, U, U)), U)))
    enc = Encoding(sigma, {label: ("<div>", "</div>") for label, _ in labelled(sigma)})
    assert schema_of(enc(sigma)) == "A(B)?(C(DEF)+G)+"


@pytest.mark.parametrize("backward", [False, True])
@pytest.mark.parametrize("swapped", [False, True])
def test_section_6_1_finds_attributes_an_optional_and_an_iterator(swapped, backward):
    """With one pressing an album, the inner list stays a tuple. Swapping puts each square on the other side."""
    pages = [page(band("The Owls", "owls@example.org", Dusk=["LP, 1971"], Dawn=["LP, 1974"])), page(MOTHS)]
    assert str(match(pages[::-1] if swapped else pages, backward=backward)) == (
        "<html><head></head><body><img/><b>#PCDATA</b><a>(<tt>owls@example.org</tt>)?</a>"
        "<ul>(<li><img/><i>#PCDATA</i><p><b><br/>#PCDATA<img/></b></p></li>)+</ul></body></html>"
    )


@pytest.mark.parametrize("backward", [False, True])
def test_section_6_2_finds_the_inner_list_through_an_internal_mismatch(backward):
    """The first albums agree in shape, so only matching the wrapper's two albums shows the list of pressings."""
    assert str(match([page(OWLS), page(NEWTS)], backward=backward)) == FIGURE_3.replace(
        "(<tt>#PCDATA</tt>)?", "<tt>#PCDATA</tt>"
    )


def test_figure_4_lies_between_an_instance_and_its_type():
    template = Tuple(
        "The Owls", Optional(U), ListInstance(Tuple(U, ListInstance(Tuple("LP, 1971"))), Tuple(U, List(Tuple(U))))
    )
    assert subsumes(BAND, template)
    assert subsumes(template, OWLS)
    assert not subsumes(template, MOTHS)
    assert not subsumes(OWLS, template)
    assert lub(template, OWLS) == template
    assert lub(OWLS, MOTHS, NEWTS) == BAND


def test_templates_of_different_types_have_no_upper_bound():
    with pytest.raises(ValueError, match="not homogeneous"):
        lub(Tuple("a"), Tuple("a", "b"))


def test_nodes_are_labelled_as_in_section_4_2():
    assert [node for label, node in labelled(OWLS) if label == "root.3.0.1"] == ["Dusk", "Dawn"]


def test_the_ambiguous_encoding_of_section_4_4_is_not_prefix():
    tagging = {"root": ("<z>", "</z>"), "root.0": ("<a/>", "<a/>"), "root.0.1": ("<b/>", "<b/>")}
    assert Encoding(List(Tuple(U)), tagging).violations() == ["root.0 has no wrapping delimiter"]
    assert ENC.is_prefix()


def test_a_point_of_choice_may_share_a_tag_with_its_child_only_at_another_depth():
    assert Encoding(Optional(U), {"root": ("<b>", "</b>"), "root.0": ("<b>", "</b>")}).is_prefix()
    assert not Encoding(Optional(U), {"root": ("<p>", "<b/></p>"), "root.0": ("<b>", "</b>")}).is_prefix()


@pytest.mark.parametrize("delimiters", [("<a><b>", "</a></b>"), ("<a>", "<b/>"), ("", "<a/>"), ("<a>text", "</a>")])
def test_an_ill_formed_tagging_function_is_refused(delimiters):
    with pytest.raises(ValueError, match="delimiter"):
        Encoding(U, {"root": delimiters})
