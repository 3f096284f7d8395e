"""Fleet's version, read from image names and compared with ranges."""

import re
from functools import lru_cache

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from runbooks.core.errors import LanguageError, Unknown

_RELEASE = re.compile(r"v?(\d{1,4}\.\d{1,4}\.\d{1,4})(?:[-+_].*)?")


def version_of(image_or_version: str) -> str:
    """`0.12.1` from an image, a tag or a chart version. A pre-release counts as its release."""
    tag = image_or_version.partition("@")[0].rpartition("/")[2].rpartition(":")[2]
    release = _RELEASE.fullmatch(re.split(r"[+_]up", tag)[-1])
    if not release:
        raise Unknown(f"no version can be read from {image_or_version[:200] or 'an empty name'}")
    return release[1]


@lru_cache(maxsize=256)
def parse_range(text: str) -> SpecifierSet:
    try:
        return SpecifierSet(text)
    except InvalidSpecifier:
        raise LanguageError(
            f"`{text[:80]}` is not a version range. Write one like >=0.12.0,<0.12.6."
        ) from None


def in_ranges(image_or_version: str, ranges: list[str]) -> bool:
    version = Version(version_of(image_or_version))
    return any(version in parse_range(each) for each in ranges)
