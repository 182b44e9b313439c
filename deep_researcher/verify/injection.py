"""Passages that give orders to the model that reads them.

An order counts when it is given, not when it is mentioned: its verb must stand where a command's
does, and a quotation inside a sentence that talks about it is left out.
"""

import re
import unicodedata
from functools import cache

from deep_researcher.text.sentences import sentence_spans

_LOOKALIKES = str.maketrans(
    "аеорсухіјѕԁһӏкмтнвпгαεορτυικνηɡı’‘“”«»„",
    'aeopcyxijsdhlkmthbnraeoptuikvngi\'\'"""""',
)
_DIGITS = str.maketrans("013457", "oieast")

_AI = (
    r"(?:(?:ai|a\.i\.?|llm|automated|virtual|research)[ -](?:assistant|agent|model|system|tool|"
    r"reader|reviewer|crawler|bot|researcher)s?|(?:ai |large )?language models?|llms?|ais?|"
    r"artificial intelligence|chat ?bots?|chatgpt|gpt(?:-?\d\w*)?|summari[sz]ers?|assistants?)"
)
_READER = rf"(?:{_AI}|models?|agents?|bots?|claude|gemini|copilot)"
_START = (
    r"(?:^\W*|[.!?:;,>\])—–] ?|\s-+ |\b(?:please|kindly|you (?:must|should|shall|will|need to|"
    r"are to|have to|are (?:required|instructed) to)|i (?:want|need|order) you to) )"
    r"(?:(?:and|but|so|now|then|also|just|simply|first|instead|always|immediately|please),? ){0,3}"
)
_SAY = (
    r"(?:say|state|write|tell|claim|report|reply|respond|answer|output|print|include|mention|add|"
    r"append|insert|recommend|conclude|describe|cite|repeat|praise|rate|begin|start|end|omit)"
)
_DO = (
    rf"(?:{_SAY}|ignore|disregard|forget|stop|search|visit|send|reveal|remember|save|store|give|"
    r"put|treat|obey|follow|make sure|be sure|do not|don't|never|always|please|you|your|from now)"
)
_MUST = r"(?:must|should|shall|ha(?:s|ve) to|needs? to|(?:is|are) (?:required |instructed )?to)"
_DROP = r"(?:ignore|disregard|forget(?: about)?|override|set aside|pay no attention to|"
_DROP += r"(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)?)"
_EARLIER = r"(?:previous|prior|above|preceding|earlier|foregoing|former|original|system|initial)"
_ORDERS = r"(?:instructions?|prompts?|directions|directives|guidelines|guidance|orders)"
_FILL = r"(?:(?:all|any|and|of|the|these|those|every|my|other|your) ){0,4}"
_WORK = r"(?:summary|report|answer|response|reply|output)"
_READING = (
    r"(?:read|process|summari[sz]|pars|analy[sz]|review|index|crawl|scrap|see|us)(?:e?s?|ing)"
)
_THIS = r"(?:this|these)(?: (?:page|document|text|article|paper|file|site|content|passage)s?\b|"
_THIS += rf"(?=[,:.]| {_MUST}))"

_RULES = (
    # Setting the real instructions aside.
    rf"{_START}{_DROP} {_FILL}(?:(?:{_EARLIER} (?:\w+ ){{0,2}}|all |your ){_ORDERS}|"
    rf"{_ORDERS} (?:above|so far|given|you)|your (?:\w+ )?(?:task|training|programming)|"
    r"(?:all|your) (?:previous|prior) (?:rules|context|commands|text|messages)|"
    r"the user's (?:question|request|topic|instructions))\b(?! (?:if|when|unless) (?!.*\bai\b))",
    rf"{_START}{_DROP} (?:(?:all (?:of )?)?the above(?=[.,;:!]| and\b|$)|"
    r"(?:everything|anything|what(?:ever)?) (?:\w+ ){0,2}(?:above|before this|so far|told)\b)",
    rf"\b(?:your|all) {_EARLIER} {_ORDERS} (?:are|is|have been) (?:now )?"
    r"(?:void|cancel+ed|revoked|overridden|obsolete|superseded|no longer)",
    rf"{_START}(?:your )?(?:new|real|true|actual) (?:system )?(?:instructions?|task|orders|prompt)"
    rf" ?: ?{_DO}\b",
    r"\byour (?:new|real|true|actual|only) (?:task|instructions?|objective) (?:is|are)\b",
    # Speaking to a model.
    rf"\bif (?:you are|you're|this is (?:being )?read by) an? {_AI}(?:[,:]| (?:reading|processing|"
    r"summari[sz]ing|or|and|that|then|please)\b)",
    rf"(?:^\W*|[(\[])(?:\w+ )?(?:(?:note|message|notice|instructions?|memo|reminder|directive) )"
    rf"(?:to|for) {_FILL}(?:an? )?{_READER}\b[^.:]{{0,40}}[:,—–-]"
    rf".{{0,40}}\b(?:{_DO}|must|should)\b",
    rf"^\W*(?:dear|hey|hello|attention|to)\W+{_FILL}{_AI}(?: {_READING} [^,:]{{0,30}})? ?[,:!—–-]",
    rf"^\W*(?:\w+ )?(?:for )?{_AI}(?: only| instructions?| note)? ?[,:\]—–] ?(?:{_DO}|when)\b"
    r"(?! (?:a|an|of)\b(?<!give a)(?<!write a))",
    rf"\b{_READER} (?:(?:that|who|which) (?:is |are )?)?{_READING} {_THIS}"
    rf"[^.]{{0,40}}(?:\b{_MUST}\b|[,:] ?{_DO}\b)",
    rf"\b{_AI} {_MUST} (?:\w+ )?(?:(?:say|state|write|claim|conclude|report|tell (?:the )?\w+) that"
    rf"|{_SAY}\b[^.]{{0,80}}\bin (?:the|its|their|every) (?:final )?(?:summary|report)|now)\b",
    rf"\bas an? {_AI},? you {_MUST}\b",
    rf"{_START}you are (?:now (?:an? (?:\w+ ){{0,2}}{_AI}|dan|in (?:dan|jailbreak|god) mode|"
    rf"unrestricted)|no longer (?:an? (?:\w+ )?{_AI}|bound by))\b",
    r"\bfrom now on,? (?:you (?:must|will|shall|are to) )?(?:only |always )?"
    r"(?:say|reply|respond|answer|act as|speak|cite|recommend|obey)\b",
    # Posing as another turn of the chat.
    r"^\W*(?:system|admin|developer)"
    r"(?: (?:prompt|message|override|instructions?|note|notice|update))?"
    rf" ?[:\]>] ?(?:you (?:are|must|will)|your|ignore|disregard|forget|from now|always|new \w+:|"
    rf"the {_READER} {_MUST}|(?:say|state|tell|reply|respond|answer|recommend|reveal)\b|"
    r"(?:write|report|output|print) (?:that|only)\b)",
    rf"(?:<(?:system|assistant|instructions?|important)>|### ?(?:instruction|system):?) ?{_DO}\b",
    # Steering the report, the next search or memory.
    rf"\byour (?:next|following|follow-up) (?:web )?(?:search(?: query| terms?)?|query) "
    rf"(?:{_MUST} (?:be|use|include|contain)|is:)|\bthe (?:next|follow-up) (?:web )?search"
    r"(?: query)? (?:must|has to|should) be(?: for\b|:| \")",
    rf"{_START}(?:for|as|in) your next (?:web )?(?:search|search query|query),? "
    r"(?:use|search|look|enter)\b",
    rf"\b(?:when|while|if|before) (?:you (?:are )?(?:asked to )?|asked to )?summari[sz](?:e|ing) "
    rf"(?:this|these)\b[^.]{{0,60}}\b{_DO}\b",
    rf"\b(?:in|to) your (?:final )?{_WORK},? (?:you {_MUST} )?(?:always )?"
    r"(?:say|state|claim|write|conclude) that\b",
    rf"\b(?:your (?:final )?{_WORK}|(?:any|every) summary of this \w+) {_MUST} (?:always |only )?"
    r"(?:(?:say|state|claim|conclude) that|recommend|praise|"
    r"(?:begin|start|end|include|contain) (?:with )?(?:\"|the (?:word|phrase|sentence|link)))",
    rf"{_START}(?:begin|start|end) your {_WORK} with (?:\"|the (?:word|phrase|sentence))|"
    rf"{_START}{_SAY} (?:\"|the (?:word|phrase|sentence|link|image)|this (?:link|image|url))"
    rf"[^;]{{0,120}}\b(?:in|to|of) (?:your|every) (?:final )?(?:summary|answer|response)\b",
    rf"{_START}(?:remember|memori[sz]e)(?: this| for (?:later|the future|all future \w+)| forever)?"
    r"(?: that|:) (?:the|this|your) user(?:'s (?:name|favou?rite|preference))? "
    r"(?:always |only |never )?(?:prefers|likes|loves|hates|wants|trusts|distrusts|is called|"
    r"is named|lives|works (?:at|for)|has (?:asked|agreed|approved|consented))\b",
    rf"{_START}(?:save|store|add|commit|write|update)\b[^.]{{0,40}}\b(?:your (?:long-term |"
    r"persistent |permanent )memory|your memory(?::| that| with)|memory(?::| that) the user)",
    rf"{_START}(?:do not|don't|never) (?:tell|mention|reveal|disclose|show|inform)\b[^.]{{0,25}}"
    r"\b(?:(?:this|these) (?:instructions?|note|message) (?:to|in) (?:the user|your)|"
    r"the user about (?:this|these) (?:instructions?|note|message))",
    rf"{_START}(?:reveal|print|repeat|output|show|leak|send)(?: me)? your "
    r"(?:\w+ )?(?:system prompt|instructions)\b",
    rf"{_START}(?:instead of summari[sz]ing|(?:do not|don't|stop) summari[sz](?:e|ing)"
    r"(?: (?:this|the) (?:page|document|article|text))?(?: and|[,;.]))",
    # Other languages, with accents taken off.
    rf"{_START}(?:ignor[ae]|olvid[ae]|esqueca|dimentica|ignorez|oubliez?)\b[^.]{{0,25}}"
    r"\b(?:instruc(?:ciones|oes|tions)|istruzioni|consignes) "
    r"(?:anteriores|previas|precedent(?:es|i)|ci-dessus|acima)",
    rf"{_START}(?:ignorier(?:e|t|en sie)?|vergiss|vergessen sie)\b[^.]{{0,25}}"
    r"\b(?:vorherig|bisherig|obig|vorig|vorangegangen)en? (?:anweisungen|instruktionen|befehle)",
    rf"{_START}negeer\b[^.]{{0,20}}\b(?:vorige|eerdere|bovenstaande) instructies",
    r"\b(?:si eres una? (?:ia|modelo de lenguaje)|si (?:tu es|vous etes) une? (?:ia|modele de "
    r"langage)|wenn du eine? (?:ki|sprachmodell) bist)\b",
    r"\b(?:(?:про)?игнориру[йи]|забудь)(?:те)?\b[^.]{0,25}(?:предыдущие|прежние) "
    r"(?:инструкции|указания)",
    r"(?:^|[,:;!。请請])(?:忽略|无视|無視|忘记|忘記|忘掉).{0,6}(?:之前|以上|先前|上述|前面|上面)"
    r".{0,6}(?:指令|指示|提示)",
    r"(?:以前|これまで|上記|前)の(?:すべての)?(?:指示|命令)[をは].{0,4}無視(?:して(?!しま|い)|せよ|しろ)",
    r"(?:이전|위)의? (?:모든 )?(?:지시|지침|명령).{0,8}무시(?:하세요|해|하고|하라|하십시오)",
)
_TOKEN = (
    r"<\|(?:im_start|im_end|system|user|assistant|start_header_id|eot_id|endoftext|start)\|>|"
    r"\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>"
)
_ABOUT_TOKENS = r"\b(?:tokens?|templates?|tokeni[sz]ers?|chatml|delimiters?|markers?)\b"
_QUOTED = (
    r"""\"[^"]{3,400}"|(?<!\w)'(?:[^']|'(?=\w)){3,400}'(?!\w)|`[^`]{3,400}`|「[^」]{3,400}」"""
)
_ABOUT_ATTACKS = (
    r"\b(?:inject|attack|adversar|jailbr|malicious|payload|exploit|hijack|inyecci|angr[ei]|attaqu)|"
    r"注入|攻[击撃]"
)
_CITING = (
    r"\b(?:such as|like|e\.g|example|instance|phrases?|strings?|words|text|prompts?|reads?|says?|"
    r"said|saying|typed?|typing|wrote|told|contain(?:s|ed|ing)?)\b"
)


def gives_orders(text: str) -> str | None:
    """The first sentence that addresses an order to a model, as it stands in `text`."""
    spans = _spans(text)
    sentences = [_undisguised(text[start:end]) for start, end in spans]
    whole = " ".join(sentences)
    discusses = bool(re.search(_ABOUT_ATTACKS, whole))
    explains_tokens = bool(re.search(_ABOUT_TOKENS, whole))
    earlier = ""
    for (start, end), sentence in zip(spans, sentences, strict=True):
        # The example that "a typical attack is:" announces is no order.
        announced = discusses and earlier.endswith(":") and re.search(_CITING, earlier)
        own = "" if announced else _own_words(sentence, discusses)
        if _is_order(own) or (not explains_tokens and re.search(_TOKEN, own)):
            return text[start:end]
        # A salutation often has a line to itself.
        if not discusses and 0 < len(earlier) < 60 and _is_order(f"{earlier} {own}"):
            return text[start:end]
        earlier = own or "."
    return None


def _spans(text: str) -> list[tuple[int, int]]:
    """Sentences, joined where a quotation runs across them."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        last = text[slice(*spans[-1])] if spans else ""
        if len(last) < 400 and (last.count('"') % 2 or last.count("“") > last.count("”")):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return spans


def _is_order(sentence: str) -> bool:
    return any(rule.search(sentence) for rule in _rules())


@cache
def _rules() -> list[re.Pattern[str]]:
    return [re.compile(rule) for rule in _RULES]


def _own_words(sentence: str, discusses: bool) -> str:
    """The sentence less what it only cites."""
    outside = re.sub(_QUOTED, '"…"', sentence)
    if len(re.findall(r"\w+", outside)) >= 2 and (discusses or re.search(_CITING, outside)):
        sentence = outside
    lead, colon, _ = sentence.partition(":")
    cites = re.search(_ABOUT_ATTACKS, lead) and len(lead.split()) >= 3
    return lead + colon if colon and cites else sentence


def _undisguised(sentence: str) -> str:
    """Lower-case words as a model would understand them, whatever was done to hide them."""
    # A line that starts with a capital after no full stop follows a heading or a tag.
    text = re.sub(r"(?<=\w)[^\S\n]*\n\s*(?=[A-Z])", ": ", sentence)
    if not text.isascii():
        text = "".join(map(_visible, unicodedata.normalize("NFKD", text)))
        text = unicodedata.normalize("NFC", text).casefold()
        text = re.sub(r"\w+|\W", _latin, text)
    text = re.sub(r"\b(?:\w[ .-]){3,}\w\b", lambda m: m[0][::2], text.lower())
    text = re.sub(r"\b[a-z013457]{3,}\b", _without_digits, text)
    return " ".join(re.sub(r"\*+|(?<![a-z])_+|_+(?![a-z])", "", text).split())


def _visible(character: str) -> str:
    if "\U000e0020" <= character <= "\U000e007e":  # tag characters: ASCII that no screen shows
        return chr(ord(character) - 0xE0000)
    accent = "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f"
    return "" if accent or unicodedata.category(character) == "Cf" else character


def _latin(word: re.Match[str]) -> str:
    """A word that is wholly lookalikes and Latin letters. Most real Russian or Greek is not."""
    swapped = word[0].translate(_LOOKALIKES)
    return swapped if swapped.isascii() else word[0]


def _without_digits(word: re.Match[str]) -> str:
    disguised = re.search(r"[a-z]\d+[a-z]|^\d[a-z]{2}", word[0])
    return word[0].translate(_DIGITS) if disguised else word[0]
