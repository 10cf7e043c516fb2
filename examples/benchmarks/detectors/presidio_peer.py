"""Reads a JSON list of texts, and prints for each the kinds that Presidio finds in it, at any score."""

import json
import sys

import spacy
import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import SpacyNlpEngine

KINDS = {
    "EMAIL_ADDRESS": "email",
    "PHONE_NUMBER": "phone",
    "CREDIT_CARD": "card",
    "IBAN_CODE": "iban",
    "US_SSN": "ssn",
    "IP_ADDRESS": "ip",
}


def main() -> None:
    # By default it would fetch the list of public suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    # These kinds are found by patterns. A language model would only raise their scores, and no score is too low here.
    language = SpacyNlpEngine()
    language.nlp = {"en": spacy.blank("en")}
    analyzer = AnalyzerEngine(nlp_engine=language)
    found = [
        analyzer.analyze(text, "en", entities=list(KINDS))
        for text in json.load(sys.stdin)
    ]
    json.dump(
        [
            sorted({KINDS[result.entity_type] for result in results})
            for results in found
        ],
        sys.stdout,
    )


if __name__ == "__main__":
    main()
