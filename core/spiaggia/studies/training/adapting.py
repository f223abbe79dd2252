"""The games that --adapt adds to a variant's own, and the weights that it stores."""

from __future__ import annotations

from collections.abc import Sequence

from spiaggia.bots.weight_files import load_weights, weights_toml
from spiaggia.bots.weights import Weights
from spiaggia.errors import InputError
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import Manifest
from spiaggia.studies.common.kind import Product
from spiaggia.studies.common.probes import seated_probe
from spiaggia.studies.training.coach import Budget, Lesson, Training, with_weights
from spiaggia.variants.variant import Variant

BEFORE, GAIN = "before adapting", "one adapts"  # the probes' questions


def check_learners(variants: Sequence[Variant]) -> None:
    for variant in variants:
        if not variant.fast or not any(bot.learns for bot in variant.bots):
            raise InputError(
                f"The bots {variant.bot_names} cannot be trained. Training takes millions of games among greedy, "
                "careful, child, casual or sharp, who may have random bots beside them. Give some of those with --bots."
            )


def adapting_name(number: int) -> str:
    """The name of the training that adapts this variant's players. Variants count from 0."""
    return f"adapted-{number + 1}"


def weights_file(training: str) -> str:
    return f"{training}.toml"


def adapting_trainings(variants: Sequence[Variant], budget: Budget) -> list[Training]:
    return [Training(adapting_name(number), variant, budget) for number, variant in enumerate(variants)]


def adapted_if(variant: Variant, weights: Weights | None) -> Variant:
    return with_weights(variant, weights) if weights else variant


def gain_probe(own: GameSet, unadapted: Variant, weights: Weights) -> list[GameSet]:
    return seated_probe(own, GAIN, with_weights(unadapted, weights), unadapted)


def weights_product(weights: Weights) -> Product:
    return Product(weights_toml(weights), lambda path: load_weights(path) == weights)


def weights_products(manifest: Manifest) -> dict[str, Product]:
    """A weights file for each finished training."""
    lessons = {name: Lesson.stored(manifest, name) for name in manifest.training}
    return {weights_file(name): weights_product(lesson.weights) for name, lesson in lessons.items() if lesson}
