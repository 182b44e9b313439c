"""Small words that a shortened sentence tends to lose, and whose loss makes it false."""

import re
from collections.abc import Sequence

from deep_researcher.text.words import STOP_WORDS
from deep_researcher.verify.figures import figures
from deep_researcher.verify.lines import Line, terms

_CHANGE = re.compile(
    r"\b(?:r[io]s[ei]\w*|f[ae]ll\w*|gr[eo]w\w*|(?:in|de)creas\w+|drop\w*|declin\w+|shr[aiu]nk\w*)"
)
_SUPERLATIVE = re.compile(r"\b(most \w+|\w{3,}est|first|only) ((?:[^\s,;.]+ ?){1,5})")
# What a source says, and the ways in which a claim may say the same.
_QUALIFIERS = {
    r"(?<!first )(?<!second )(?<!third )(?<!last )(?:quarter|half|\w+-thirds?)": (
        r"quarter|half|third|fourth|\d/\d|0\.\d|%|percent|[¼½¾]"
    ),
    r"in some (?:ways|respects|cases)|partly|partially|in part": (
        r"some|part\w*|arguably|may|can|contribut\w+|help\w*"
    ),
    r"(?:one of|among) the(?= (?:\w+['’]s )?(?:most|\w+est|first|few))": r"one|among|an?",
    r"(?:second|third|fourth|fifth)(?=[ -](?:most|\w+est))": r"second|third|fourth|fifth|\d\w\w",
    r"only(?= (?:if|when)\b)": r"only|unless|must|require\w*|need\w*",
}
_EXCEPTION = re.compile(r"[ (]except (?!clause|block|statement)(?=[a-z])([^,;.)]*)")
_EXCEPTED = re.compile(r"(?i)\b(?:except|excluding|unless|apart from|other than|all but|most\w*)\b")
_ATTEMPT = re.compile(
    r"\b(?:s(?:ought|eeks?)|tr(?:ied|ies|ying)|(?:attempt|intend|threaten)(?:ed|s|ing)|"
    r"(?<!the )(?<!his )(?<!her )plan(?:ned|s)|(?:hop|promis|propos)(?:ed|es|ing)) to\b"
)
_ATTEMPTED = re.compile(
    r"\b(?:s(?:ought|eek\w*)|tr(?:ied|ies|y\w*)|would|will|"
    r"(?:attempt|inten[dt]|threat|plan|hop|promis|propos|aim|want|effort|pledg|vow|goal)\w*)\b",
    re.I,
)


def dropped_qualifier(claim: str, lines: Sequence[Line]) -> str:
    own = terms(claim)
    for said, same in _QUALIFIERS.items():
        if re.search(rf"(?i)(?<![a-z])(?:{same})s?(?![a-z])", claim):
            continue
        for line in lines:
            for found in re.finditer(rf"(?i)\b(?:{said})\b", line.text):
                after = re.split(r"[,;(]", line.text[found.end() :].lstrip(", -"))[0].split()
                scope = terms(" ".join([w for w in after if w.lower() not in STOP_WORDS][:2]))
                if scope and scope <= own and not scope <= terms(line.text[: found.start()]):
                    return f'it drops the source\'s "{found[0]}"'
    return ""


def dropped_exception(claim: str, lines: Sequence[Line]) -> str:
    own = terms(claim)
    for line in () if _EXCEPTED.search(claim) else lines:
        for found in _EXCEPTION.finditer(line.text):
            rule = terms(re.split(r"[;:]|, ", line.text[: found.start()].rstrip(", "))[-1])
            excepted = terms(found[1]) - terms(line.text[: found.start()])
            if len(rule & own) > len(rule) / 2 and not excepted & own:
                return f'it drops the source\'s exception "except {found[1]}"'
    return ""


def dropped_attempt(claim: str, lines: Sequence[Line]) -> str:
    """What was tried, planned or threatened, given as done."""
    own = terms(claim)
    for line in () if _ATTEMPTED.search(claim) else lines:
        for found in _ATTEMPT.finditer(line.text):
            aim = terms(" ".join(re.split(r"[,;(]", line.text[found.end() :])[0].split()[:7]))
            aim -= terms(line.text[: found.start()])
            done = any(aim & own <= other.terms for other in lines if other is not line)
            if aim and len(aim & own) >= len(aim) / 2 and not done:
                return f'it drops the source\'s "{found[0]}"'
    return ""


def widened_superlative(claim: str, lines: Sequence[Line]) -> str:
    """The town most dependent on Polish coal need not be the most dependent on coal."""
    own = terms(claim)
    for line in lines:
        for found in _SUPERLATIVE.finditer(line.text):
            kept = terms(found[1]) <= own and found[1].split()[0] in claim
            for name, noun in re.findall(r"\b([A-Z][a-z]+) ([a-z]{3,})\b", found[2]):
                # An adjective such as "Polish" may come back as "Poland".
                lost = name[:3] not in claim and noun not in STOP_WORDS
                if kept and lost and terms(noun) <= own:
                    return f'the source says this only of "{name} {noun}"'
    return ""


def dropped_change(claim: str, lines: Sequence[Line]) -> str:
    """The two ends of a rise or a fall, given as a range."""
    if _CHANGE.search(claim) or re.search(r"\bfrom\b", claim):
        return ""
    claimed = {figure.value for figure in figures(claim) if not figure.is_year}
    for line in lines:
        for change in re.finditer(rf"(?:{_CHANGE.pattern}) from [^;]*? to [^;]*", line.text):
            ends = [figure.value for figure in figures(change[0]) if not figure.is_year][:2]
            if len(ends) == 2 and {*ends} <= claimed and re.search(r"\d\S*(?: to |–)\W?\d", claim):
                return "it gives the two ends of a change as a range"
    return ""
