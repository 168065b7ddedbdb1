"""The checks, as pure functions in one package for each rule family."""

from condorlint.checks.declaration import check, config_check, pool_check
from condorlint.checks.problems import Citation, Marked, Observed, On, Problem, Result, Unknown
from condorlint.model.evidence import Evidence
from condorlint.model.report import Location
