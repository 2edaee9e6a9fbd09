# Every key is optional. All thresholds and routes here are the defaults.

# The report jobs record this one with `lessons outcome totals-match pass|fail`.
guardrails:
  totals-match: { text: "Reconcile a report's totals with the orders table" }
