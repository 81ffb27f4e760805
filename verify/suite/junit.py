"""Results as JUnit XML, for CI."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

from verify.suite.results import Results
from verify.suite.text import change, describe

# XML 1.0 has no way to write these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def junit(results: Results) -> bytes:
    """One test case a claim, vanished ones included. It fails for whatever makes the run fail."""
    problems = {claim.id: [] if claim.passes else [describe(claim)] for claim in results.claims}
    for regression in (item for item in results.changes or () if item.regression):
        problems.setdefault(regression.id, []).append(change(regression))
    outputs = {claim.id: f"{claim.title}\n{describe(claim)}" for claim in results.claims}
    root = Element("testsuites")
    failures = sum(map(bool, problems.values()))
    suite = SubElement(root, "testsuite", name="verify", tests=str(len(problems)), failures=str(failures), errors="0")
    for key, found in problems.items():
        case = SubElement(suite, "testcase", classname=key.partition(".")[0], name=key)
        if found:
            SubElement(case, "failure", message=found[0].splitlines()[0]).text = "\n".join(found)
        SubElement(case, "system-out").text = outputs.get(key, "")
    return _UNWRITABLE.sub("\ufffd", tostring(root, encoding="unicode")).encode()
