"""Bring older stored formats up to date as they are loaded. No later step knows of them."""

from msgspec.structs import replace

from grader.model.config import AssignmentConfig


def migrate_assignment(config: AssignmentConfig) -> AssignmentConfig:
    """Return an assignment's settings in the present format."""
    if config.format == 1:
        return replace(
            config,
            format=2,
            order=config.order or "inferred",
            effects=config.effects or "optional",
            extra_axes=True,
        )
    return config
