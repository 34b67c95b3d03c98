"""Bags keep exactly the labels that no other beats."""

import random

import numpy as np

from tests.routing.cities import each_seed
from transit.compiled.decorators import kernel
from transit.compiled.frontiers import TALLY
from transit.compiled.references import by_reference
from transit.routing.kernels.bags import Standing, empty_bags
from transit.routing.kernels.cheapest import COST_LABEL

LAYERS = 4


@kernel
def offer(bags, bag, standing, label, labels):
    own = by_reference(bags)
    if own.beats(bag, standing):
        return False
    own.add(bag, standing, label, labels)
    return True


def standing_of(position, cost, layer):
    first = layer - layer % LAYERS
    return Standing(position, cost, layer, first, first + LAYERS - 1)


def beats(one, other):
    return one.first_layer == other.first_layer and all(
        a <= b for a, b in zip(one[:3], other[:3], strict=True)
    )


@each_seed(4)
def test_bags_hold_the_unbeaten_labels(seed):
    chance, count = random.Random(seed), 600
    bags, labels = empty_bags(3, count, np.zeros(1, TALLY)), np.zeros(count, COST_LABEL)
    added = {}
    for label in range(count):
        bag, position = chance.randrange(3), chance.randrange(60)
        new = standing_of(position, chance.randrange(9) - position, chance.randrange(2 * LAYERS))
        is_unbeaten = not any(beats(old, new) for own, old in added.values() if own == bag)
        assert offer(bags, bag, new, label, labels) == is_unbeaten
        added |= {label: (bag, new)} if is_unbeaten else {}
    for label, (bag, old) in added.items():
        rivals = (new for later, (own, new) in added.items() if later > label and own == bag)
        assert labels[label]["beaten"] == any(beats(new, old) for new in rivals)
    assert bags.bags["size"].sum() == len(added) - labels["beaten"].sum() > 100


def test_there_is_room_for_every_label():
    count = 65  # one more than a bag's room, which is the worst case
    bags, labels = empty_bags(1, count, np.zeros(1, TALLY)), np.zeros(count, COST_LABEL)
    for label in range(count):
        offer(bags, 0, standing_of(label, -label, 0), label, labels)
    assert (bags.bags[0]["size"], bags.tallies[0]["full"]) == (count, 0)


def test_a_bag_with_no_room_to_grow_ends_the_search():
    bags, labels = empty_bags(1, 1, np.zeros(1, TALLY)), np.zeros(3, COST_LABEL)
    for label in range(3):
        assert not bags.tallies["full"]
        offer(bags, 0, standing_of(label, -label, 0), label, labels)
    assert bags.tallies["full"]
