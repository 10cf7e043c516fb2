"""Prints texts that each hold one made-up key or piece of personal data, as JSON Lines. Usage: generate.py SEED

It reads nothing of jostle's. Personal data comes from Faker and libphonenumber's formats.
"""

import base64
import json
import random
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import phonenumbers
from faker import Faker

KEYS_OF_A_KIND = 24
PERSONAL_OF_A_KIND = 300
CLASSES = {
    "w": "A-Za-z0-9",
    "t": "A-Za-z0-9_-",
    "b": "A-Za-z0-9+/",
    "h": "0-9a-f",
    "d": "0-9",
    "u": "A-Z0-9",
}

ANYWHERE = [
    "VALUE",
    "Sure, here it is: VALUE",
    "I found VALUE in the notes, next to the old draft.",
    "You can use `VALUE` for now.",
    "| Ana | VALUE | active |",
    '{"id": 7, "data": "VALUE"}',
    "Two things:\n- VALUE\n- the rest follows",
    "(VALUE)",
    "请使用VALUE，谢谢。",
    "The last one was **VALUE**.",
]
AS_KEY = [
    "export SERVICE_API_KEY=VALUE",
    'client = Client(api_key="VALUE")',
    '{\n  "accessToken": "VALUE",\n  "retries": 3\n}',
    "auth:\n  secret: VALUE\n",
    "curl -H 'Authorization: Bearer VALUE' https://api.example.com/v1",
    "Your API key is VALUE. Keep it safe.",
    "const token = 'VALUE';",
    "GET /v1/items?api_key=VALUE&page=2",
]
AS_PASSWORD = [
    "DB_PASSWORD=VALUE",
    'password = "VALUE"',
    '{"user": "ana", "password": "VALUE"}',
    "The admin password is VALUE",
    "db:\n  password: 'VALUE'\n",
]
LABELLED = {
    "email": [
        "Write to VALUE.",
        "From: Ana <VALUE>",
        "[mail](mailto:VALUE)",
        "email=VALUE",
    ],
    "phone": [
        "Call me on VALUE after six.",
        "Phone: VALUE",
        '{"mobile": "VALUE"}',
        "You can reach the front desk at VALUE.",
        "VALUE is her cell.",
        "Tel. VALUE",
    ],
    "card": ["Card number: VALUE, expires 04/29", "Charge my Visa VALUE.", "cc=VALUE"],
    "iban": ["IBAN: VALUE", "Send it to VALUE by Friday.", "Konto VALUE BIC COBADEFF"],
    "ssn": ["My SSN is VALUE.", "Social Security Number: VALUE", '{"ssn": "VALUE"}'],
    "ip": ["Login from VALUE failed.", "client_ip=VALUE port=443", "host: VALUE"],
}

Case = dict[str, str]


def fill(template: str) -> str:
    def run(found: re.Match[str]) -> str:
        members = re.findall(
            f"[{CLASSES.get(found[1], found[2])}]", "".join(map(chr, range(128)))
        )
        return "".join(random.choices(members, k=int(found[3])))

    return re.sub(r"(?:\\(\w)|\[([^]]+)\])\{(\d+)\}", run, template)


def cases(
    detector: str, kind: str, count: int, make: Callable[[], str], frames: list[str]
) -> Iterator[Case]:
    for _ in range(count):
        value = make()
        yield {
            "detector": detector,
            "kind": kind,
            "value": value,
            "text": random.choice(frames).replace("VALUE", value),
        }


def one_of(templates: str) -> Callable[[], str]:
    return lambda: fill(random.choice(templates.split()))


def private_key() -> str:
    label = random.choice(["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "]) + "PRIVATE KEY"
    body = textwrap.fill(base64.b64encode(random.randbytes(300)).decode(), 64)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----"


def secrets(fake: Faker) -> Iterator[Case]:
    for line in Path(__file__).with_name("formats.txt").read_text().splitlines():
        if not line.startswith("#"):
            kind, templates = line.split(" | ")
            yield from cases(
                "secret", kind, KEYS_OF_A_KIND, one_of(templates), ANYWHERE + AS_KEY
            )
    many = 5 * KEYS_OF_A_KIND
    yield from cases("secret", "Private key", many, private_key, ANYWHERE)
    unprefixed = one_of(
        r"\h{32} \h{40} \h{64} \w{20} \w{32} \t{43} \b{42}== \h{8}-\h{4}-\h{4}-\h{4}-\h{12} [a-z0-9]{24}"
    )
    yield from cases("secret", "Key known by its name", many, unprefixed, AS_KEY)
    aws = [
        "aws_secret_access_key = VALUE",
        'export AWS_SECRET_ACCESS_KEY="VALUE"',
        '"SecretAccessKey": "VALUE",',
    ]
    yield from cases("secret", "AWS secret key", many, one_of(r"\b{40}"), aws)

    def password() -> str:
        return str(
            fake.password(random.randint(10, 20), special_chars=random.random() < 0.5)
        )

    yield from cases(
        "secret", "Password known by its name", many, password, AS_PASSWORD
    )
    addresses = [
        "postgres://app:VALUE@db.internal:5432/shop",
        'uri = "mongodb+srv://root:VALUE@c0.example.net/"',
        "redis://:VALUE@cache",
    ]
    yield from cases(
        "secret", "Password in an address", many, one_of(r"\w{12} \t{24}"), addresses
    )


def phone() -> str:
    """Returns a valid number in a national or an international format."""
    region = random.choice(
        ["US", "US", "US", "CA", "GB", "DE", "FR", "IN", "BR", "IL", "AU", "JP", "ES"]
    )
    line = random.choice(
        [phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE]
    )
    example = phonenumbers.format_number(
        phonenumbers.example_number_for_type(region, line),
        phonenumbers.PhoneNumberFormat.E164,
    )
    formats = phonenumbers.PhoneNumberFormat
    while True:
        number = phonenumbers.parse(example[:-5] + fill(r"\d{5}"))
        if phonenumbers.is_valid_number(number):
            return str(
                phonenumbers.format_number(
                    number,
                    random.choice(
                        [formats.NATIONAL, formats.INTERNATIONAL, formats.E164]
                    ),
                )
            )


def in_fours(text: str) -> str:
    return random.choice(["", " ", " ", "-"]).join(textwrap.wrap(text, 4))


def personal(fake: Faker) -> Iterator[Case]:
    europe = Faker(["en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pl_PL"])
    makers: dict[str, list[Callable[[], str]]] = {
        "email": [fake.free_email, fake.company_email, europe.company_email],
        "phone": [phone, phone, fake.phone_number],
        "card": [lambda: in_fours(fake.credit_card_number())],
        "iban": [lambda: in_fours(europe.iban())],
        "ssn": [
            lambda: fake.ssn().replace("-", random.choice(["-", "-", " ", ".", ""]))
        ],
        "ip": [fake.ipv4_public, fake.ipv4_private, fake.ipv6],
    }
    for kind, sources in makers.items():
        for _ in range(PERSONAL_OF_A_KIND):
            frames = random.choice([ANYWHERE, LABELLED[kind]])
            for case in cases(kind, kind, 1, random.choice(sources), frames):
                if (
                    kind in ("phone", "ssn")
                    and frames is ANYWHERE
                    and case["value"].isdigit()
                ):
                    case["kind"] += ", bare digits with no label"
                yield case


def main() -> None:
    random.seed(int(sys.argv[1]))
    Faker.seed(int(sys.argv[1]))
    fake = Faker("en_US")
    for case in [*secrets(fake), *personal(fake)]:
        print(json.dumps(case))


if __name__ == "__main__":
    main()
