"""The language of job transforms and job router routes, as the schedd reads and applies it.

    schedd_transforms(view, version)     -> the transforms that JOB_TRANSFORM_NAMES names, in order
    apply_transforms(ad, view, version)  -> Submission: the ad after them, or why the schedd refuses the job
    parse_transform(setting, version)    -> Transform: statements, REQUIREMENTS and faults
    attributes_read(view, version)       -> the job attributes that the result may depend on

`view` is the schedd's. It already holds the transforms that HTCondor and `use` templates define.
An attribute that a transform wrote has its spans in `ad.attribute(name).written`. They count characters of the
*raw* value (`Span.in_raw`), since the schedd expands a transform anew for each job; only the ClassAd form is
read expanded. What rests on `userMap`, the clock, chance or an unknown attribute is unknown in the result.
"""

from condorlint.condor.transforms.macros import BUILT_IN_MACROS
from condorlint.condor.transforms.parser import is_read_unexpanded, is_transform, parse_transform
from condorlint.condor.transforms.schedd import apply_transforms, attributes_read, schedd_transforms
from condorlint.condor.transforms.statements import Effect, Fault, Keyword, Statement, Transform
