"""A host as it would be after a change, evaluated by its own condor_config_val. docs/plan.md has the method."""

from condorlint.collect.proposal.forecasting import Forecaster

__all__ = ["Forecaster"]
