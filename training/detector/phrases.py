"""Values and wording for synthetic calls. The model sees only features of them."""

from random import Random

# Words in one group are often taken for one another.
PLACES = [
    group.split("/")
    for group in """Austin/Boston/Houston Newark/New York Oakland/Auckland Dallas/Dulles
    Portland/Cortland Denver/Dover Reading/Redding/Wedding Bolton/Boulder Salem/Sale
    Hampton/Northampton/Southampton Leeds/Leith Bath/Perth Luton/Newton/Sutton Derby/Kirby
    Ashford/Ashfield Milton/Hilton/Wilton Preston/Weston Bradford/Bedford/Radford Camden/Hamden
    Fairview/Bellevue Madison/Addison Trenton/Brenton Exeter/Chester Aberdeen/Abilene""".replace(
        "New York", "New_York"
    ).split()
]
SURNAMES = [
    group.split("/")
    for group in """Miller/Muller/Millar Carter/Porter Hansen/Hanson/Jansen Baker/Barker/Parker
    Nolan/Dolan Wells/Walsh Gordon/Jordan Harris/Morris/Norris Kane/Crane Fisher/Fischer""".split()  # noqa: SIM905
]
PRODUCTS = [
    group.split("/")
    for group in """savings/shavings mortgage/storage broadband/headband roaming/rowing
    billing/building refund/refill upgrade/update delivery/livery warranty/guarantee
    password/passport invoice/in_voice transfer/transport overdraft/overcast""".split()  # noqa: SIM905
]
STREETS = ["Street", "Road", "Station", "Square", "Junction"]
COUNTS = [["two", "ten"], ["three"], ["four", "forty"], ["one", "nine"], ["five", "nine"], ["six"]]
TEENS = [
    [teen, ten]
    for teen, ten in zip(
        ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"],
        ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"],
        strict=True,
    )
]
HOURS = [["seven", "eleven"], ["two", "ten"], ["five", "nine"], ["six", "eight"], ["four", "one"]]
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]

# Each form is its slots in order: name, kind of value, question.
FORMS = [
    [
        ("from", "place", "Where are you travelling from?"),
        ("to", "place", "And where to?"),
        ("leave", "time", "What time would you like to leave?"),
        ("return", "time", "When are you coming back?"),
    ],
    [
        ("town", "place", "Which town is the hotel in?"),
        ("adults", "count", "How many adults?"),
        ("children", "count", "How many children?"),
        ("rooms", "count", "And how many rooms do you need?"),
        ("guest", "surname", "What name is the booking under?"),
    ],
    [
        ("topic", "product", "What are you calling about?"),
        ("account", "digits", "Please tell me your account number."),
        ("payee", "digits", "What is the number of the account to pay?"),
        ("amount", "teen", "How much should I send?"),
        ("days", "teen", "In how many days?"),
    ],
    [
        ("customer", "surname", "May I have your last name?"),
        ("pickup", "street", "Where shall we collect the parcel?"),
        ("dropoff", "street", "Where is it going?"),
        ("order", "digits", "What is the order number?"),
        ("weight", "teen", "What does it weigh?"),
    ],
]
OPENERS = ["I need a {}", "I want to book a {}", "can I get a {}", "{} please", "hello"]
NEEDS = ["bus", "train", "room", "taxi", "ticket", "transfer", "pickup", "coach", "loan", "bed"]
WRAPPERS = ["{}"] * 8 + ["it's {}", "{} please", "um {}", "that would be {}", "I'd like {}"]
INSISTING = ["{}"] * 5 + ["I said {}", "{} please", "it's {}"]
YES = ["yes", "yes", "yeah", "yes please", "that's right", "correct", "okay"]
NO = ["no", "no", "no", "nope", "no that's wrong", "no no"]
STEPS = ["next", "next", "continue", "okay", "yes", "go on", "next step", "repeat that", "done"]
GO_ON = [
    *("Shall I go on?", "Anything else?", "Is that all right?", "Do you want to hear more?"),
    *("Have you got that?", "Say next to go on.", "Tell me once you have noted it."),
]
ITEMS = [
    *("", "", "Your reference is on its way.", "Please bring a photo card."),
    *("Changes are free until the day before.", "The desk opens at eight."),
]
LOST = ["Sorry, I didn't get that.", "Could you say that again?", "I'm not sure I follow.", ""]


def confusable(kind: str, rng: Random) -> list[str]:
    """A value of this kind, then the values that it may be misheard as."""
    if kind == "digits":
        number = rng.choices(DIGITS, k=rng.randint(4, 7))
        return [" ".join(number), *(one_digit_changed(number, rng) for _ in range(2))]
    groups = {
        "place": PLACES,
        "street": PLACES,
        "surname": SURNAMES,
        "product": PRODUCTS,
        "count": COUNTS,
        "teen": TEENS,
        "time": HOURS,
    }[kind]
    group = rng.choice(groups)
    suffix = {"time": rng.choice([" a m", " p m", " thirty"]), "street": " " + rng.choice(STREETS)}
    return [word.replace("_", " ") + suffix.get(kind, "") for word in rng.sample(group, len(group))]


def one_digit_changed(number: list[str], rng: Random) -> str:
    place = rng.randrange(len(number))
    other = rng.choice([digit for digit in DIGITS if digit != number[place]])
    return " ".join([*number[:place], other, *number[place + 1 :]])


def known_values() -> dict[str, list[str]]:
    lists = {"place": PLACES, "surname": SURNAMES, "product": PRODUCTS}
    return {
        slot: [word.replace("_", " ") for group in lists[kind] for word in group]
        for form in FORMS
        for slot, kind, _ in form
        if kind in lists
    }
