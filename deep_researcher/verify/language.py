"""A guess at a text's language, good enough to tell whether the entailment model knows it."""

import re
import unicodedata
from collections import Counter

from deep_researcher.text.words import words

_COMMON = {
    "en": "the of and to in is was that for with by are were from it on as at an be has have not "
    "which this its their had or a no do can",
    "de": "der die das und ist nicht von mit den dem ein eine im zu auf für wurde sich des auch "
    "sind wird aus bei nach hat war in an am um als einen",
    "fr": "le la les des et est une un du dans que qui pour pas par sur au aux été sont de en a l "
    "d ont ne se",
    "es": "el la los las de y es una un del en que por con para fue se su al como son a no",
    "it": "il la le gli di e è una un del della che per con non sono nel dei da ha in a si",
    "pt": "o os as de e é uma um do da dos das que em para com não foi na no por a se",
    "nl": "de het een van en is niet dat op met voor zijn werd door aan ook in te naar",
    "sv": "och att är en ett av för med som på den det inte har till var i",
    "da": "og at er en et af for med som på den det ikke har til var i blev",
    "pl": "w na się nie jest z do że od przez dla oraz został roku i",
    "tr": "ve bir bu için ile olarak da de en çok yılında",
    "id": "yang dan di dari untuk dengan ini itu pada adalah tidak",
}
_SCRIPTS = {
    "CJK": "zh ja",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "CYRILLIC": "ru uk bg sr",
    "ARABIC": "ar fa ur",
    "HEBREW": "he",
    "GREEK": "el",
    "DEVANAGARI": "hi mr ne",
    "THAI": "th",
}


def likely_languages(text: str) -> set[str]:
    """Several when the text does not tell them apart, and none when it is like none of ours."""
    text = re.sub(r"`[^`]*`", " ", text[:2000])
    tokens = words(text)
    scripts = Counter(unicodedata.name(t[0], "?").split()[0] for t in tokens if t[0].isalpha())
    latin = scripts.pop("LATIN", 0)
    if scripts.total() > latin / 2:
        return set(_SCRIPTS.get(scripts.most_common(1)[0][0], "").split())
    # Capitalised words are left out, but for the first, as "Los Angeles" is not Spanish.
    lower = [word for word in re.findall(r"\w+", text) if word.islower()]
    counted = [*lower, *(tokens[:1] if not text[:2].isupper() else ())]
    votes = {code: sum(map(common.split().count, counted)) for code, common in _COMMON.items()}
    best = max(votes.values())
    accented = sum(len(word) > 1 and not word.isascii() for word in lower)
    if best < 2 and not accented:
        return {"en"} | {code for code, count in votes.items() if count}
    return {code for code, count in votes.items() if count == best > 0}
