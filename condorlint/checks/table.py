"""Every rule, with its stage and its checks."""

from __future__ import annotations

from functools import cache, reduce
from operator import or_

from condorlint.checks.declaration import Check, Scope, Stage
from condorlint.checks.drift import earlier, expectations, peers, reconfig, restart, stale_ads
from condorlint.checks.identity import (
    dedicated_accounts,
    file_systems,
    owner_accounts,
    slot_users,
    trust,
    uid_domain,
)
from condorlint.checks.jobs import groups, stopped
from condorlint.checks.paths import execute_owner, unusable
from condorlint.checks.queue import clocks, dags, failing_jobs, logs
from condorlint.checks.security import (
    authorization,
    certificates,
    entries,
    flocking,
    keys,
    maps,
    negotiation,
    own_policy,
    password_identity,
    permissions,
    spelling,
    tokens,
    trust_domains,
    users,
)
from condorlint.checks.slots import draining, hardware, overcommitted, quotas, slot_types
from condorlint.checks.sources import (
    conditionals,
    folders,
    ignore_comments,
    loading,
    overrides,
    overwriting_templates,
    programs,
    shadowing,
    unread,
)
from condorlint.checks.syntax import (
    advertised,
    assignments,
    attributes,
    characters,
    expansion,
    knob_names,
    lost_attributes,
    meanings,
    members,
    mistaken_attributes,
    named_lists,
    names_in_expressions,
    needs,
    plain_text,
    quotes,
    references,
    route_options,
    transform_lines,
    transform_order,
    transforms,
    typed_values,
)
from condorlint.checks.syntax.policies import (
    fixed_tests,
    never_true,
    parentheses,
    switched_off,
    undefined,
    undone,
    units,
    wrong_type,
)
from condorlint.checks.topology import (
    advertised_addresses,
    brokers,
    central_manager,
    collector_host,
    collisions,
    daemons,
    high_availability,
    identity,
    misplaced,
    negotiators,
    ports,
    prefixes,
    schedd_names,
    shared_port,
    standby_schedds,
    turned_off,
)
from condorlint.checks.versions import expressions, notices, releases, routes
from condorlint.checks.windows import (
    credd_access,
    credd_host,
    credd_reach,
    encryption,
    local_credd,
    run_as_owner,
)
from condorlint.model.evidence import Evidence

_Rules = dict[str, list[Check]]

# A line does not say what its author meant, or uses syntax that HTCondor has dropped.
_TEXT: _Rules = {
    "bad-continuation": [assignments.bad_continuation],
    "config-parse-error": [loading.config_parse_error],
    "config-source-broken": [
        unread.source_cannot_be_opened,
        unread.source_has_nul_bytes,
        unread.source_is_closed_to_users,
        unread.source_is_skipped,
    ],
    "gsi-removed": [spelling.gsi],
    "hostallow-ignored": [spelling.host_lists],
    "macro-cycle": [expansion.macro_cycle],
    "macro-expansion-aborts": [expansion.macro_expansion_aborts],
    "macro-expansion-hangs": [expansion.macro_expansion_hangs],
    "macro-needs-parentheses": [parentheses.macro_needs_parentheses],
    "macro-used-as-attribute": [
        attributes.macro_used_as_attribute,
        plain_text.macro_as_text,
        references.macro_without_parentheses,
    ],
    "misplaced-quotes": [quotes.misplaced_quotes, plain_text.foreign_list],
    "non-ascii-character": [characters.non_ascii_character, characters.non_ascii_name],
    "pseudo-assignment": [assignments.bare_carriage_return, assignments.pseudo_assignment],
    "removed-knob": [knob_names.removed_knob],
    "trailing-comment": [characters.trailing_comment, plain_text.foreign_comment],
    "transform-invalid": [
        route_options.route_incomplete,
        transform_lines.macro_gives_a_bare_word,
        transform_lines.macro_in_place_of_set,
        transforms.expression_fails,
        transforms.requirements_as_a_macro,
        transforms.transform_invalid,
    ],
    "transform-undefined-macro": [transforms.attribute_may_be_missing, transforms.transform_undefined_macro],
    "undefined-macro": [references.undefined_macro],
    "unknown-knob": [knob_names.unknown_knob, members.member_misspelt],
    "upgrade-desktop-macros": [*expressions.desktop_macros],
    "upgrade-unit-suffix": [*expressions.unit_suffix],
}

# HTCondor cannot use a value.
_VALUE: _Rules = {
    "advertised-attribute-invalid": [advertised.advertised_attribute_invalid],
    "allow-entry-never-matches": [entries.impossible_entries],
    "attribute-typo": [attributes.attribute_typo, mistaken_attributes.attribute_mistaken],
    "daemon-list-invalid": [
        daemons.only_schedd_dropped,
        daemons.member_without_program,
        daemons.program_missing,
    ],
    "harmful-number": [meanings.harmful_number],
    "invalid-boolean": [typed_values.invalid_boolean],
    "invalid-expression": [
        names_in_expressions.name_misread,
        typed_values.expression_past_limits,
        typed_values.invalid_expression,
    ],
    "invalid-number": [typed_values.invalid_number],
    "invalid-value": [meanings.invalid_value, slot_types.slot_type_misread],
    "map-file-invalid": [maps.map_lines, maps.map_not_loaded],
    "policy-units-differ": [units.policy_units_differ],
    "policy-wrong-type": [wrong_type.policy_wrong_type],
    "port-range-invalid": [ports.port_range_invalid],
    "security-value-invalid": [spelling.invalid_values],
}

# The values are valid, and jobs or daemons suffer from them.
_BEHAVIOUR: _Rules = {
    "ad-lifetime-too-short": [central_manager.ad_lifetime_too_short],
    "allow-entry-misspelt": [entries.misspelt_domains],
    "auth-methods-disjoint": [negotiation.methods_disjoint, users.only_the_pool_password],
    "authorization-missing": [
        authorization.host_name_as_domain,
        authorization.peers_refused,
        authorization.servers_distrusted,
        authorization.write_lists_of_daemons,
        flocking.partners_refused,
        users.administrators_shut_out,
        users.mapped_users_refused,
        users.users_cannot_store_passwords,
        users.users_shut_out,
    ],
    "ccb-unreachable": [brokers.ccb_unreachable],
    "certificate-untrusted": [certificates.issuer_unknown],
    "clock-skew": [clocks.clock_skew],
    "collector-ad-stale": [stale_ads.collector_ad_stale],
    "collector-host-mismatch": [collector_host.collector_host_mismatch],
    "credd-auth-mismatch": [credd_access.credd_auth_mismatch],
    "credd-host-mismatch": [credd_host.credd_host_mismatch, credd_host.jobs_ask_for_a_former_credd],
    "credd-host-missing": [credd_host.credd_host_missing],
    "credd-unreachable": [credd_reach.credd_unreachable],
    "credential-expiring": [certificates.certificate_expiring, tokens.token_expiring],
    "crypto-methods-disjoint": [negotiation.ciphers_disjoint],
    "daemon-not-advertised": [daemons.ad_missing, daemons.daemon_stopped],
    "daemon-turned-off": [turned_off.services_off, turned_off.startds_off],
    "daemons-collide": [collisions.shared_ad_name, collisions.shared_on_one_host],
    "dagman-final-node-bug": [releases.dagman_final_node_bug],
    "daylight-saving-exposure": [clocks.daylight_saving_bugs, clocks.policy_spans_zones],
    "dedicated-account-unsafe": [
        dedicated_accounts.dedicated_account_unsafe,
        dedicated_accounts.every_account_is_dedicated,
    ],
    "encrypt-execute-ineffective": [
        encryption.encrypt_execute_ineffective,
        encryption.jobs_ask_for_encryption_in_vain,
    ],
    "encrypt-execute-without-runas-owner": [
        encryption.encrypt_execute_without_runas_owner,
        encryption.jobs_encrypt_without_runas_owner,
    ],
    "execute-directory-invalid": [
        unusable.execute_folders,
        execute_owner.wrong_owner,
    ],
    "expression-always-true": [fixed_tests.needless_test],
    "expression-never-true": [
        fixed_tests.impossible_test,
        draining.no_machine_is_whole,
        lost_attributes.attribute_of_another_type,
        lost_attributes.attribute_without_source,
        never_true.expression_never_true,
    ],
    "file-unusable": [unusable.files],
    "filesystem-domain-mismatch": [
        file_systems.execute_host_is_left_out,
        file_systems.no_slot_shares_the_file_system,
    ],
    "folder-unusable": [unusable.folders],
    "group-quota-invalid": [groups.share_is_less_than_a_slot, quotas.group_quota_invalid],
    "had-inconsistent": [high_availability.had_inconsistent],
    "localcredd-not-advertised": [local_credd.localcredd_not_advertised],
    "localcredd-stale-slot-ad": [local_credd.localcredd_stale_slot_ad],
    "named-list-incomplete": [
        unusable.cron_programs,
        named_lists.keyword_without_hooks,
        named_lists.named_list_incomplete,
    ],
    "negotiator-count": [negotiators.no_negotiator, negotiators.rival_negotiators],
    "network-identity-invalid": [
        advertised_addresses.address_of_another_host,
        identity.host_name_shared,
        identity.interface_absent,
        identity.loopback_advertised,
        identity.protocols_and_domain,
    ],
    "owner-account-missing": [owner_accounts.owner_account_missing],
    "persistent-config-broken": [
        overrides.persistent_file_has_wrong_owner,
        overrides.persistent_folder_unset,
    ],
    "policy-switched-off": [
        switched_off.policy_switched_off,
        transform_lines.requirements_are_replaced,
        transform_order.attribute_is_set_later,
        transform_order.default_comes_too_late,
        transform_order.route_is_hidden,
        undone.decided_by_its_default,
        undone.evicted_at_each_start,
        undone.hold_is_released_again,
    ],
    "port-range-too-small": [ports.port_range_too_small, ports.too_few_ports_for_the_daemons],
    "program-unusable": [unusable.programs],
    "queue-orphaned-dag-nodes": [dags.queue_orphaned_dag_nodes],
    "remote-config-exposed": [own_policy.remote_config],
    "resources-exceed-hardware": [hardware.resources_exceed_hardware],
    "runas-owner-not-allowed": [run_as_owner.runas_owner_not_allowed, run_as_owner.unix_hosts_disagree],
    "schedd-ha-inconsistent": [standby_schedds.schedd_ha_inconsistent],
    "schedd-not-found": [schedd_names.dedicated_scheduler, schedd_names.default_schedd],
    "secret-file-permissions": [permissions.secrets_exposed],
    "security-level-conflict": [negotiation.level_conflict],
    "security-policy-inconsistent": [own_policy.contradictions],
    "setting-needs-another": [needs.flock_lists_differ, needs.setting_needs_another],
    "setting-on-wrong-host": [
        misplaced.daemon_never_started,
        misplaced.setting_on_wrong_host,
        prefixes.prefix_is_not_the_local_name,
        prefixes.prefix_of_another_daemon,
    ],
    "shared-filesystem-output-race": [file_systems.shared_filesystem_output_race],
    "shared-port-conflict": [shared_port.shared_port_of_collectors, shared_port.shared_port_settings],
    "signing-key-mismatch": [keys.keys_differ],
    "slot-type-ignored": [slot_types.slot_type_ignored],
    "slot-user-invalid": [slot_users.slot_user_invalid],
    "slots-overcommitted": [overcommitted.slots_overcommitted],
    "token-refused": [tokens.token_refused],
    "trust-domain-mismatch": [trust_domains.default_changes_in_10, trust_domains.trust_domains_differ],
    "uid-domain-mismatch": [uid_domain.uid_domain_mismatch, uid_domain.uid_domain_mismatch_on_windows],
    "uid-domain-trusted-broadly": [trust.uid_domain_trusted_broadly],
    "uid-domain-unverifiable": [uid_domain.uid_domain_unverifiable],
    "uid-domain-wildcard": [uid_domain.uid_domain_wildcard],
    "unauthenticated-privilege": [own_policy.strangers_admitted],
    "undefined-disarms-policy": [undefined.undefined_disarms_policy],
    "upgrade-old-route-syntax": [*routes.old_routes, *routes.old_transforms],
    "upgrade-password-identity": [password_identity.old_password_identity],
    "upgrade-startd-rank": [*expressions.startd_rank],
    "version-span": [releases.version_span],
}

# What becomes of jobs, where no other rule says which setting is wrong.
_OUTCOME: _Rules = {
    "change-stops-jobs": [],
    "declared-job-cannot-run": [stopped.declared_job_cannot_run],
    "jobs-cannot-run": [stopped.ordinary_jobs_cannot_run],
    "queued-jobs-stranded": [stopped.queued_jobs_stranded],
}

# What the queue, the history and the logs show. rules/facts/curated/symptoms.tsv says what explains each.
_SYMPTOM: _Rules = {
    "black-hole": [failing_jobs.black_hole],
    "daemon-keeps-exiting": [logs.daemon_keeps_exiting],
    "daemon-refused": [logs.daemon_refused],
    "jobs-held-on-host": [failing_jobs.jobs_held_on_host],
    "queue-shadow-exceptions": [failing_jobs.queue_shadow_exceptions],
    "slot-refuses-jobs": [logs.slot_refuses_jobs],
}

# A host differs from its peers, with no known harm.
_DIFFERENCE: _Rules = {
    "peer-drift": [peers.peer_drift],
}

# Where a value comes from, what a daemon has loaded, and what the site asked to hear of.
# These hold whatever else is wrong with the value.
_OWN_CAUSE: _Rules = {
    "changed-since": [earlier.changed_since],
    "conditional-before-definition": [conditionals.conditional_before_definition],
    "config-cache-stale": [programs.config_cache_stale],
    "config-file-not-read": [folders.config_file_not_read, folders.numbers_out_of_order],
    "config-from-program": [programs.config_from_program],
    "config-source-writable": [overrides.config_source_writable],
    "config-unstable": [programs.config_unstable],
    "expectation-unmet": [expectations.expectation_unmet],
    "hidden-override": [overrides.override_on_disk, overrides.running_value_is_not_from_files],
    "host-not-in-inventory": [central_manager.host_not_in_inventory],
    "ignore-comment-invalid": [ignore_comments.ignore_comment_invalid],
    "localcredd-drift": [local_credd.localcredd_drift],
    "reconfig-needed": [reconfig.files_newer_than_reconfig, reconfig.values_not_loaded],
    "restart-needed": [restart.restart_needed],
    "role-lost": [],
    "shadowed-setting": [
        overwriting_templates.replaced_by_template,
        overwriting_templates.role_replaced,
        overwriting_templates.slot_type_used_twice,
        overwriting_templates.template_limit_replaced,
        shadowing.hidden_by_prefix,
        shadowing.shadowed_setting,
    ],
    "stray-config-file": [folders.stray_config_file],
    "upgrade-notice": [*notices.elvis_binds_tighter, notices.upgrade_notice],
    "waiver-stale": [],
}

RULES = {
    Stage.TEXT: _TEXT,
    Stage.VALUE: _VALUE,
    Stage.BEHAVIOUR: _BEHAVIOUR,
    Stage.OUTCOME: _OUTCOME,
    Stage.SYMPTOM: _SYMPTOM,
    Stage.DIFFERENCE: _DIFFERENCE,
    Stage.OWN_CAUSE: _OWN_CAUSE,
}
STAGE_OF = {rule: stage for stage, rules in RULES.items() for rule in rules}
CHECKS = tuple(check for rules in RULES.values() for checks in rules.values() for check in checks)


@cache
def evidence_of(rule: str) -> Evidence:
    """All that the rule's checks read."""
    return reduce(or_, (check.needs | check.uses for check in CHECKS if check.rule == rule), Evidence.CONFIG)


@cache
def compares_hosts(rule: str) -> bool:
    return any(check.rule == rule and check.scope is Scope.POOL for check in CHECKS)
