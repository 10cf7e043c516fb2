"""Writes generated/ from Faker 40.83.0 and Debian's scowl and wordnet-base. Run it in this folder."""

import gzip
import importlib
import textwrap
import zlib
from collections.abc import Iterable
from pathlib import Path

POOL = 30
LOCALES = {
    "english": "en_GB",
    "indian": "en_IN",
    "japanese": "ja_JP",
    "spanish": "es_MX",
    "yoruba": "yo_NG",
}
KINDS = ("female", "male", "last")
# Faker lists these under one sex, though both commonly have them.
UNISEX = {
    "Alex",
    "Ariel",
    "Ashley",
    "Billie",
    "Cameron",
    "Chris",
    "Dale",
    "Dana",
    "Drew",
    "Glenn",
    "Jamie",
    "Jean",
    "Jesse",
    "Jo",
    "Jude",
    "Kim",
    "Lee",
    "Leigh",
    "Leslie",
    "Lindsay",
    "Lynn",
    "Morgan",
    "Noel",
    "Pat",
    "Robin",
    "Sam",
    "Sandy",
    "Shannon",
    "Sidney",
    "Stacy",
    "Taylor",
    "Terry",
    "Tracy",
    "Yuki",
    "Jun",
}


def names(locale: str, kind: str) -> list[str]:
    provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
    field = "last_names" if kind == "last" else f"first_names_{kind}"
    if locale == "ja_JP":
        field = field.replace("_names", "_romanized_names")
    return [
        name
        for name in getattr(provider, field)
        if name.isalpha() and name.istitle() and len(name) > 2
    ]


def words(*levels: int) -> set[str]:
    files = (
        Path(f"/usr/share/dict/scowl/{kind}-words.{level}")
        for kind in ("english", "american")
        for level in levels
    )
    return {
        word
        for file in files
        for word in file.read_text("latin-1").split()
        if word.isascii() and word.isalpha()
    }


def places() -> set[str]:
    """Returns the words whose first sense in WordNet is a location."""
    lines = Path("/usr/share/wordnet/data.noun").read_text().splitlines()
    locations = {line[:8] for line in lines if line[9:11] == "15"}
    entries = (
        line.split()
        for line in Path("/usr/share/wordnet/index.noun").read_text().splitlines()
        if line[0] != " "
    )
    return {entry[0] for entry in entries if entry[-int(entry[2])] in locations}


def famous_last_names(given: set[str]) -> set[str]:
    """Returns the last names of WordNet's people, such as Clinton, which alone are seldom given names."""
    lines = Path("/usr/share/wordnet/data.noun").read_text().splitlines()
    full = (
        word.split("_")
        for line in lines
        if line[9:11] == "18"
        for word in line.split("|")[0].split()
    )
    return {
        parts[-1].lower() for parts in full if len(parts) == 2 and parts[0] in given
    }


def section(key: str, members: Iterable[str]) -> str:
    return "".join(
        f"{key}: {line}\n" for line in textwrap.wrap(" ".join(sorted(members)), 110)
    )


def main() -> None:
    doubtful = words(10, 20, 35) | places()
    known = {
        kind: {
            name
            for locale in ("en_US", *LOCALES.values())
            for name in names(locale, kind)
        }
        for kind in KINDS
    }
    unisex = known["female"] & known["male"] | UNISEX
    text = (
        section("female", known["female"] - unisex)
        + section("male", known["male"] - unisex)
        + section("unisex", unisex)
    )
    text += section("last", {*names("en_US", "last"), *names("en_GB", "last")})
    given = known["female"] | known["male"]
    unsure = doubtful | famous_last_names(given)
    text += section("doubtful", (name for name in given if name.lower() in unsure))
    text += section("common", words(10))
    Path("generated/known.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))

    text = ""
    for group, locale in LOCALES.items():
        for kind in KINDS:
            foreign = {
                name
                for other in LOCALES.values()
                if other != locale
                for name in names(other, kind)
            }
            own = {
                name
                for name in names(locale, kind)
                if name not in foreign | unisex and name.lower() not in doubtful
            }
            american = set(names("en_US", kind))
            if group == "english" or (group, kind) == ("spanish", "last"):
                own &= american
            else:
                own -= american
            text += section(
                f"{group} {kind}",
                sorted(own, key=lambda name: zlib.crc32(name.encode()))[:POOL],
            )
    Path("generated/groups.txt").write_text(text)


if __name__ == "__main__":
    main()
