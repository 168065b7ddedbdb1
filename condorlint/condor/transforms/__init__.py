"""The language of job transforms and job router routes, as the schedd reads and applies it."""

# The spans of what a transform writes count characters of the raw value, since the schedd expands a transform anew
# for each job. Only the ClassAd form is read expanded. What rests on `userMap`, the clock or chance is unknown.

from condorlint.condor.transforms.macros import BUILT_IN_MACROS, ROUTE_OPTIONS
from condorlint.condor.transforms.parser import is_read_unexpanded, is_transform, parse_transform
from condorlint.condor.transforms.schedd import apply_transforms, attributes_read
from condorlint.condor.transforms.statements import (
    ASSIGNMENTS,
    Effect,
    Keyword,
    Statement,
    Transform,
    TransformFault,
)
