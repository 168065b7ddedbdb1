"""Parses, inspects and evaluates ClassAd expressions as the daemons do, up to the limits in `limits`."""

from condorlint.condor.classad.canonical_form import canonical, literal
from condorlint.condor.classad.diagnosis import ExpressionError
from condorlint.condor.classad.evaluator import Attributes, evaluate, outcomes
from condorlint.condor.classad.functions import FUNCTION_NAMES, is_function
from condorlint.condor.classad.knob_values import read_boolean, read_number
from condorlint.condor.classad.limits import MAX_LENGTH, MAX_NESTING, ExpressionLimitError
from condorlint.condor.classad.nodes import Expr, clauses, walk
from condorlint.condor.classad.parser import UNITS_REMOVED_IN, ignored_tail, parse, tree_of
from condorlint.condor.classad.references import Reference, attribute_names, attributes, function_calls
from condorlint.condor.classad.values import (
    ANY_NUMBER,
    ANYTHING,
    ERROR,
    UNDEFINED,
    UNKNOWN,
    OpenAd,
    Outcome,
    Partial,
    Special,
    Value,
)
