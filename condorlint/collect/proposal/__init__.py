"""A host as it would be after a change, evaluated by its own condor_config_val as docs/plan.md describes."""

from condorlint.collect.proposal.forecasting import Forecaster
