"""The ad that `condor_submit` and the schedd give a job on one submit host.

    JobRequest()                     an ordinary job: a small program that asks for nothing
    parse_request(text)              a declared job, from submit commands; raises RequestError
    request_behind(queued, point)    what the user of a queued job asked for, to submit it again elsewhere
    as_new(as_submitted(queued))     the ad of a queued job before it has run
    AccessPoint.of(host)             the views, version and OS that matter
    submit(request, point)           -> Submission: the ad after `condor_submit` and the schedd's transforms

Submit requirements and the schedd's limits are not judged here: they are tests on the ad that comes out.
The ad is a mapping that `classad.evaluate` takes. `ad.attribute(name).written.spans` are the settings behind an
attribute, and `ad.clauses()` splits Requirements, each clause with its spans. To blame a node of the parsed
expression, slice: `written[node.start : node.end].spans`. Text with no span is the user's or HTCondor's own.
The ad is that of an idle job that has never run. Its times, ids and paths are UNKNOWN, and so is its owner
unless the request names one.
"""

from condorlint.condor.submit.access_point import AccessPoint
from condorlint.condor.submit.queued import ATTRIBUTES_NEEDED, as_new, as_submitted, request_behind
from condorlint.condor.submit.request import JobRequest, RequestError, parse_request
from condorlint.condor.submit.submission import submit
