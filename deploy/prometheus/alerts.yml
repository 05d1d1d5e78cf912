groups:
  - name: tundish
    rules:
      # The miner may be out of Prometheus's reach. MinerUnreachable speaks for it.
      - alert: ServiceDown
        expr: >-
          up{job="tundish", service!~".*rule-miner"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} does not answer Prometheus."
      - alert: CallsFail
        expr: >-
          sum by (service) (rate(tundish_requests_total{code=~"INTERNAL|DATA_LOSS|UNKNOWN|UNAVAILABLE"}[5m])) / sum by (service) (rate(tundish_requests_total[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "More than 2 % of the calls to {{ $labels.service }} fail by its own fault."
      - alert: CallsRefused
        expr: >-
          sum by (service) (rate(tundish_requests_total{code="RESOURCE_EXHAUSTED"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} refuses calls; it is overloaded, or its disk is full."
      - alert: PredictionsSlow
        expr: >-
          histogram_quantile(0.99, sum by (service, le) (rate(tundish_request_duration_seconds_bucket{method=~".*/(Predict|Diagnose|Recommend|FindRootCauses).*"}[5m]))) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One prediction in a hundred of {{ $labels.service }} takes over 2.5 s."
      - alert: JobFailed
        expr: >-
          delta(max by (service) (tundish_jobs{state="failed"})[15m:]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A job of {{ $labels.service }} failed; `tundish jobs list` says why."
      - alert: JobsHaveNoWorker
        expr: >-
          max by (service) (tundish_jobs{state="queued"}) > 0 and max by (service) (tundish_jobs{state="running"}) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Jobs of {{ $labels.service }} wait, and no replica runs any."
      - alert: GraphCopyStale
        expr: >-
          max by (service) (tundish_graph_lag_seconds) > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} answers from old copies of the graphs."
      - alert: MinerUnreachable
        expr: >-
          max by (service) (tundish_miner_up) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The evaluator cannot reach the rule miner, so mining waits."
      - alert: LiveErrorHigh
        expr: >-
          max by (model, target) (tundish_live_mae / tundish_expected_mae) > 1.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} misses {{ $labels.target }} by half as much again as in training."
      - alert: IntervalsTooNarrow
        expr: >-
          min by (model, target) (tundish_live_coverage) < 0.75
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Under 75 % of the results for {{ $labels.target }} fall in the 90 % intervals of {{ $labels.model }}."
      - alert: InputsDrift
        expr: >-
          max by (model) (tundish_drift_index) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The coils that {{ $labels.model }} is asked about differ from those it was trained on."
