"""bAbI's stories with every person, place, object and kind of animal replaced by one that training never saw."""

import random
import re

from tesc_shared.tasks.qa.data import Example

# bAbI's names, and those that stand in for them. People keep their gender, since pronouns refer to them.
_KINDS = {
    "Mary Sandra Julie Gertrude Winona Emily Jessica Lily": (
        "Priya Amara Ingrid Yuki Fatima Chloe Natasha Rosa Leila Hannah Olga Beatriz Naomi Zara"
    ),
    "John Daniel Fred Bill Jeff Bernhard Brian Julius Greg Sumit Yann Jason Antoine": (
        "Omar Kofi Mateo Hiroshi Viktor Rajesh Lars Diego Tariq Pavel Ethan Samuel Marco Dmitri Oscar Felix"
    ),
    "bathroom bedroom garden hallway kitchen office cinema park school": (
        "server_room library garage attic cellar train_station workshop lobby bakery harbour parking_lot museum "
        "greenhouse control_tower warehouse balcony"
    ),
    "apple football milk box_of_chocolates chocolate box chest container suitcase": (
        "wrench laptop umbrella lantern notebook coffee_mug hammer ladder tennis_racket wallet barrel crate backpack "
        "jar_of_honey envelope kettle"
    ),
    "triangle pink_rectangle red_square blue_square yellow_square red_sphere": (
        "lamp green_cone painting wall_clock mirror purple_star shelf oak_table window"
    ),
    "mouse cat wolf sheep frog lion rhino swan": "rabbit fox badger tiger parrot lizard horse camel beaver dolphin",
}
_PLURALS = {"mice": "mouse", "cats": "cat", "wolves": "wolf"}
_NAMES = [name.replace("_", " ").casefold() for names in _KINDS for name in names.split()]
_NAME = re.compile(rf"\b({'|'.join(sorted([*_NAMES, *_PLURALS], key=len, reverse=True))})\b", re.IGNORECASE)


def with_unseen_names(example: Example) -> Example:
    """The questions of one story get the same new names."""
    chance = random.Random(f"{example.task} {example.story}")
    swaps = {}
    for old, new in _KINDS.items():
        names = old.casefold().split()
        for name, stand_in in zip(names, chance.sample(new.split(), len(names)), strict=True):
            swaps[name.replace("_", " ")] = stand_in.replace("_", " ")

    def swap(found: re.Match[str]) -> str:
        name = found[0].casefold()
        plural = name in _PLURALS or (name == "sheep" and " are " in found.string)
        new = swaps[_PLURALS.get(name, name)]
        new += ("es" if new.endswith("x") else "s") * plural
        return new[0].upper() + new[1:] if found[0][0].isupper() else new

    return example._replace(
        sentences=tuple(_NAME.sub(swap, sentence) for sentence in example.sentences),
        question=_NAME.sub(swap, example.question),
        answer=_NAME.sub(swap, example.answer),
    )
