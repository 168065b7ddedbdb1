"""The ad that `condor_submit` and the schedd give a new job on one submit host."""

# Its times, ids and paths are UNKNOWN, and so is its owner unless the request names one. Submit requirements and the
# schedd's limits are not judged here, since they are tests on the ad that comes out.

from condorlint.condor.submit.access_point import AccessPoint
from condorlint.condor.submit.queued import ATTRIBUTES_NEEDED, as_new, as_submitted, request_behind
from condorlint.condor.submit.request import JobRequest, RequestError, parse_request
from condorlint.condor.submit.submission import submit
