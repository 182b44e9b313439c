"""The rules alone, behind a model that believes everything."""

import pytest

from deep_researcher.verify.checker import Checker
from deep_researcher.verify.figures import figures
from tests.fake_encoders import FixedEntailer
from tests.helpers import quotes


def reason(source, claim):
    return Checker(FixedEntailer()).check_quotes(claim, quotes(*source.split("|"))).reason


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5.5 million km² or 5,500,000 square kilometres", [("5500000", "square km")] * 2),
        ("75 to 200 million tonnes", [("75000000", "tonnes"), ("200000000", "tonnes")]),
        ("30–60%", [("30", "%"), ("60", "%")]),
        ("in 1973–74", [("1973", ""), ("1974", "")]),
        ("the 1980s and 90s", [("1980", ""), ("1990", "")]),
        ("the 1990s and 00s", [("1990", ""), ("2000", "")]),
        ("2001-12-05", [("2001", ""), ("12", ""), ("5", "")]),
        ("from US$3 to 12 dollars", [("3", "dollars"), ("12", "dollars")]),
        ("twenty-one days at -5 °C", [("21", "days"), ("-5", "Celsius")]),
        ("the 14th or fourteenth", [("14", ""), ("14", "")]),
        ("version 1.2.3 of H2O", [("1.2.3", "")]),
    ],
)
def test_figures_are_read_as_values_with_units(text, expected):
    assert [(figure.value, figure.unit) for figure in figures(text)] == expected


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("The mill in Brazil shut in Sept. 1990.", "A Brazilian mill shut in September 1990."),
        ("The U.S. raised its tariff.", "The tariff was raised by the United States."),
        ("The mill closed in May and reopened later.", "The mill closed in May."),
        ("The mill burned, and arson may be the reason.", "The mill burned."),
        ("It is estimated to have cost 40 lives.", "It cost about 40 lives."),
        ("If the river freezes, the mill stops work.", "A frozen river stops the mill."),
        ("Berg built a mill.|It ground rye flour.", "Berg built a mill, which ground rye flour."),
        ("The mill had no fuel.", "The mill was out of fuel."),
        ("It had 40 horses and 12 carts.", "It had 12 carts."),
        ("The mill did not make a profit.", "The mill failed to make a profit."),
        ("The mill, which had no roof, made a profit.", "The mill made a profit."),
        ("In 1990 Anna Berg married Tom Lind.", "Tom Lind married Anna Berg."),
        (
            "The river froze.|As a result, the mill stopped.",
            "The mill stopped because the river froze.",
        ),
        (
            "The river froze.|This stopped the mill, since it had no power.",
            "The frozen river caused the mill to stop.",
        ),
        ("The board met in 1990.|It closed the mill.", "The board closed the mill in 1990."),
        ("7 May 2017|The board closed the mill today.", "The board closed the mill in 2017."),
        ("The mill can grind up to 40 tonnes.", "The mill grinds as much as 40 tonnes."),
        ("An except clause is a handler of errors.", "A clause is a handler of errors."),
        ("The mill burned, with no evidence of arson.", "The mill burned."),
        ("The mill runs at 50 Hertz.", "The mill runs at 50 Hz."),
        ("The mill bought an S10.", "The mill bought an S-10."),
        ("The board said that the mill was safe.", "The board noted that the mill was safe."),
        ("The mill has two PLCs.", "The mill has a PLC."),
        ("There is no evidence of rot, and the mill grinds rye.", "The mill grinds rye."),
        ("Berg gave the plans to the town council.", "The town council got drawings from Berg."),
        ("The mill had low water pressure.", "The mill had low water pressure (WP)."),
    ],
)
def test_faithful_rewording_breaks_no_rule(source, claim):
    assert reason(source, claim) == ""


@pytest.mark.parametrize(
    ("source", "claim", "expected"),
    [
        ("The mill sold flour to Iran.", "The mill sold flour to Iraq.", "Iraq"),
        ("The mill sold flour to Austria.", "The mill sold flour to Australia.", "Australia"),
        ("The mill burns coal and no gas.", "The mill burns coal and no gas (LNG).", "LNG"),
        ("It was sold to a bank in Oslo.", "It was sold to ABI.", "ABI"),
        ("The mill was sold to a bank.", "The mill was sold to a bank (HSBC).", "HSBC"),
        (
            "Buyers wanted fine flour, and Berg built mills such as the one at Ostby.",
            "Buyers wanted fine flour, prompting Berg to build mills.",
            "link",
        ),
        (
            "Buyers wanted fine flour, and Berg built a mill without increasing his debt.",
            "Buyers wanted fine flour, prompting Berg to build a mill.",
            "link",
        ),
        ("The mill bought an S10.", "The mill bought an S-15.", "15"),
        ("It is the hepatitis virus (HBV).", "It is the hepatitis virus (HIV).", "HIV"),
        ("It is for use in adults in Peru.", "It is for use in adults (USA).", "USA"),
        ("The mill had three wheels.", "The mill had four wheels.", "four"),
        ("Sales rose by 5 percentage points.", "Sales rose by 5%.", "unit"),
        ("The mill can grind up to 40 tonnes.", "The mill can grind 40 tonnes.", "up to"),
        ("The mill had more than 40 workers.", "The mill had fewer than 40 workers.", "more than"),
        ("Output rose from 10 to 40 tonnes.", "Output went from 40 to 10 tonnes.", "swaps"),
        ("The fire is thought to have begun in the loft.", "The fire began in the loft.", "hedge"),
        ("The owner claimed that rivals set the fire.", "Rivals set the fire.", "hedge"),
        (
            "The river froze and the mill stopped.",
            "The mill stopped because the river froze.",
            "link",
        ),
        ("The river froze.|Bread grew dear.", "The river froze, so bread grew dear.", "link"),
        ("If the river freezes, the mill stops work.", "The mill stops work.", "condition"),
        ("The mill runs daily unless the river freezes.", "The mill runs daily.", "condition"),
        ("When the river is low, the mill stops work.", "The mill stops work.", "condition"),
        (
            "Berg, with royal help, built a dam.|Lind ran the mill.",
            "Lind, with royal help, ran the mill.",
            "something else",
        ),
        (
            "Berg cut the wages.|Many shops had no bread.",
            "Berg cut the wages, leaving shops with no bread.",
            "something else",
        ),
        (
            "Berg built a dam near the old bridge.|Lind opened a mill.",
            "Lind opened a mill near the old bridge.",
            "mixes",
        ),
        ("Frost caused the leak.", "The leak caused frost.", "reverses"),
    ],
)
def test_a_rule_catches_what_the_model_lets_through(source, claim, expected):
    assert expected in reason(source, claim)


@pytest.mark.parametrize(
    ("source", "false", "true"),
    [
        (
            "By one count a quarter square mile feeds a mill.",
            "One square mile feeds a mill.",
            "It feeds a mill.",
        ),
        ("It was in some ways more severe.", "It was more severe.", "It was partly more severe."),
        (
            "It is one of the oldest mills.",
            "It is the oldest mill.",
            "It is among the oldest mills.",
        ),
        ("It opens only if it rains.", "It opens if it rains.", "It opens only when it rains."),
        (
            "The gate is old, but it is shut all year (except in floods).",
            "The gate is old, but it is shut all year.",
            "The gate is shut all year unless it floods.",
        ),
        ("It is the second-largest mill.", "It is the largest mill.", "It is a mill."),
    ],
)
def test_a_qualifier_is_not_dropped(source, false, true):
    assert "it drops" in reason(source, false)
    assert not reason(source, true)


@pytest.mark.parametrize(
    ("source", "claim", "name"),
    [
        ("Barges sail from the Port of Bergen.", "Barges sail from the Port of Boston.", "Boston"),
        ("The mill is run by Olaf Berg.", "The mill is run by Ida Strand.", "Ida"),
        ("Ships go by the laws of the State of Maine.", "The State of Mainz has laws.", "Mainz"),
    ],
)
def test_shared_initials_do_not_make_two_names_one(source, claim, name):
    assert reason(source, claim) == f'the name "{name}" is not in the source'


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("The WHO closed the mill.", "The mill was closed by the World Health Organization."),
        ("The World Health Organization closed the mill.", "The mill was closed by the WHO."),
        ("The mill sold to American firms.", "The mill sold to firms of the United States."),
    ],
)
def test_a_name_may_be_spelt_out_or_abbreviated(source, claim):
    assert not reason(source, claim)
