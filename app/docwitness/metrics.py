"""Prometheus metrics of this process."""

from prometheus_client import Counter, Gauge, Histogram

REQUESTS = Histogram(
    "docwitness_request_seconds", "Time to answer a request", ("method", "route", "status")
)
JOBS = Histogram(
    "docwitness_job_seconds",
    "Time that lint work took in a child process",
    ("outcome",),
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300),
)
DELIVERIES = Gauge("docwitness_deliveries", "Stored webhook deliveries", ("state",))
FINDINGS = Counter("docwitness_findings", "Findings that /lint reported", ("family",))
