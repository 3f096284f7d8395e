"""What all steps of redaction share: the mark, and the names that hold a secret."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

MARK = "[redacted]"


def lazy(pattern: str) -> Callable[[], re.Pattern[str]]:
    """A verbose pattern, compiled on first use: compiling them all would delay the first frame."""
    return cache(lambda: re.compile(pattern, re.VERBOSE))


# A name that goes on with one of these words is about a secret, and does not hold it.
_ABOUT = r"""(?i: name | namespace | ref | reference | file | path | dir | url | uri | endpoint
    | env | type | mode | method | key | ttl | expir[a-z]{1,6} | timeout | length | policy | enabled
    | required | stdin | version )(?i:s)?"""
_WORD_EDGE = r"(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_ANY_ENDING = rf"{_WORD_EDGE}(?![\w-]{{0,40}}?{_WORD_EDGE}{_ABOUT}{_WORD_EDGE})[\w-]{{1,40}}+"
# Many ordinary names start with `secret`, `token` or `auth`, so only these endings count there.
_KNOWN_ENDING = r"""(?: [_-]?(?: \d{1,4}+ | (?i: value | data | base | b64 | string | text | plain
    | old | new | prod(?:uction)? | stag(?:e|ing) | dev | test | live | primary | secondary ) )
    ){1,4}"""
_PASSWORD = r"(?i:pass(?:word|wd|phrase)s?)"
_KEY = r"""(?i: (?:api|access|private|secret|signing|encryption|license|account|master|ssh|hmac)
                [_-]?key )
    | _KEY(?<!PUBLIC_KEY)(?<!HOST_KEY)(?<!LABEL_KEY)(?<!TOPOLOGY_KEY)(?<!CACHE_KEY)"""

# The end of such a name, for a verbose pattern. The lookahead only makes a search faster.
SECRET_WORD = rf"""(?=(?i:[acdehklmpst_]))
    (?: (?: {_PASSWORD} | (?:SECRET|TOKEN)(?=_) ){_ANY_ENDING}
      | (?: {_PASSWORD} | {_KEY} | (?<![A-Za-z])(?i:pass|pwd|auth) | (?<=[a-z])(?:Pass|Pwd|Auth)
          | (?i: token | secret | credentials? | key-data | client[_-]?(?:random|id)
               | authorization | cookie | dockerconfigjson )
        )(?:{_KNOWN_ENDING})? )"""
SECRET_FLAG = rf"(?<![\w-])--[a-z-]{{0,40}}?(?:{SECRET_WORD}|username)"

_SECRET_NAME = lazy(rf"(?:{SECRET_WORD}|(?i:kubeconfig)(?<!KUBECONFIG))\Z")
_REFERENCE = re.compile(r"(?:[cC]onfig|Pull|existing|Registry|Storage|tls|webhook)Secret\Z")


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    """Whether a field or variable of this name holds a secret."""
    return bool(_SECRET_NAME().search(name[-60:])) and not is_reference(name)


def is_reference(name: str) -> bool:
    """Whether, by convention, a field of this name holds the name of a Secret."""
    return bool(_REFERENCE.search(name[-40:]))
