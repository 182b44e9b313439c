"""Words as the rules and the budgets count them."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{CJK}]|[^\W{CJK}]+")
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff]+")
_SNOWBALL = Stemmer("english", maxCacheSize=0)

STOP_WORDS = frozenset(
    "a an the of in on at to for from by with and or but is are was were be been being it its "
    "this that these those as which what who whom whose when where why how did do does has have "
    "had many much their his her him them they he she there than then also into about some other "
    "can could would will such so if i we you our your s".split()
)


def words(text: str) -> list[str]:
    """Case-folded words. Each CJK character counts as one."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(_SNOWBALL.stemWord(word)) if word.isalpha() else word


def stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in STOP_WORDS}


def covered(text: str, by: str) -> float:
    """The share of `text`'s content words that `by` has too."""
    own = stems(text)
    return len(own & stems(by)) / len(own) if own else 0.0


def word_count(text: str) -> int:
    """Length as a reader feels it: two Chinese or Japanese characters make about a word."""
    spaced, runs = (text, 0) if text.isascii() else _CJK.subn(" ", text)
    return len(spaced.split()) + (len(text) - len(spaced) + runs) // 2


def one_line(text: str) -> str:
    return " ".join(text.split())


def natural_order(name: str) -> str:
    """A key by which "part-2" sorts before "part-10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
