"""The catalogue. Remediations run in this order."""

from . import (
    capabilities_lists,
    container_schema,
    definition_known,
    env_name_duplicate,
    env_value_empty,
    env_value_missing,
    firelens_user,
    health_check_defaults,
    ignore_changes,
    port_mappings,
    read_back,
    registration_errors,
    service_autoscaling,
    service_external_deploys,
    service_revision,
    task_size_units,
    unknown_fields,
    unresolved_output,
)

RULES = (
    container_schema.RULE,
    definition_known.RULE,
    unknown_fields.RULE,
    env_value_missing.RULE,
    env_name_duplicate.RULE,
    env_value_empty.RULE,
    health_check_defaults.RULE,
    firelens_user.RULE,
    capabilities_lists.RULE,
    port_mappings.RULE,
    task_size_units.RULE,
    read_back.RULE,
    service_revision.RULE,
    service_external_deploys.RULE,
    service_autoscaling.RULE,
    ignore_changes.RULE,
    registration_errors.RULE,
    unresolved_output.RULE,
)

TYPES = frozenset(type_ for rule in RULES for type_ in rule.types)
