# promtool test rules deploy/prometheus/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="tundish",service="graph"}', values: 0x20}
      - {series: 'up{job="tundish",service="route"}', values: 1x20}
      - {series: 'up{job="tundish",service="rule-miner"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: ServiceDown, exp_alerts: []}
      - eval_time: 20m
        alertname: ServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, job: tundish, service: graph}
            exp_annotations: {summary: "graph does not answer Prometheus."}
  - interval: 1m
    input_series:
      - {series: 'tundish_requests_total{service="graph",code="OK"}', values: 0+90x20}
      - {series: 'tundish_requests_total{service="graph",code="INTERNAL"}', values: 0+10x20}
      - {series: 'tundish_requests_total{service="route",code="INVALID_ARGUMENT"}', values: 0+90x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: CallsFail, exp_alerts: []}
      - eval_time: 20m
        alertname: CallsFail
        exp_alerts:
          - exp_labels: {severity: critical, service: graph}
            exp_annotations: {summary: "More than 2 % of the calls to graph fail by its own fault."}
  - interval: 1m
    input_series:
      - {series: 'tundish_requests_total{service="graph",code="RESOURCE_EXHAUSTED"}', values: 0+5x20}
      - {series: 'tundish_requests_total{service="route",code="RESOURCE_EXHAUSTED"}', values: 5x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: CallsRefused, exp_alerts: []}
      - eval_time: 20m
        alertname: CallsRefused
        exp_alerts:
          - exp_labels: {severity: warning, service: graph}
            exp_annotations: {summary: "graph refuses calls; it is overloaded, or its disk is full."}
  - interval: 1m
    input_series:
      - {series: 'tundish_request_duration_seconds_bucket{service="property",method="PropertyService/Predict",le="2.5"}', values: 0+90x20}
      - {series: 'tundish_request_duration_seconds_bucket{service="property",method="PropertyService/Predict",le="10"}', values: 0+100x20}
      - {series: 'tundish_request_duration_seconds_bucket{service="property",method="PropertyService/Predict",le="+Inf"}', values: 0+100x20}
      - {series: 'tundish_request_duration_seconds_bucket{service="graph",method="GraphService/ImportTable",le="2.5"}', values: 0+90x20}
      - {series: 'tundish_request_duration_seconds_bucket{service="graph",method="GraphService/ImportTable",le="10"}', values: 0+100x20}
      - {series: 'tundish_request_duration_seconds_bucket{service="graph",method="GraphService/ImportTable",le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: PredictionsSlow, exp_alerts: []}
      - eval_time: 20m
        alertname: PredictionsSlow
        exp_alerts:
          - exp_labels: {severity: warning, service: property}
            exp_annotations: {summary: "One prediction in a hundred of property takes over 2.5 s."}
  - interval: 1m
    input_series:
      - {series: 'tundish_jobs{service="route",state="failed"}', values: 0x10 1x10}
      - {series: 'tundish_jobs{service="property",state="failed"}', values: 3x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: JobFailed, exp_alerts: []}
      - eval_time: 20m
        alertname: JobFailed
        exp_alerts:
          - exp_labels: {severity: warning, service: route}
            exp_annotations: {summary: "A job of route failed; `tundish jobs list` says why."}
  - interval: 1m
    input_series:
      - {series: 'tundish_jobs{service="route",state="queued"}', values: 2x20}
      - {series: 'tundish_jobs{service="route",state="running"}', values: 0x20}
      - {series: 'tundish_jobs{service="property",state="queued"}', values: 2x20}
      - {series: 'tundish_jobs{service="property",state="running"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: JobsHaveNoWorker, exp_alerts: []}
      - eval_time: 20m
        alertname: JobsHaveNoWorker
        exp_alerts:
          - exp_labels: {severity: warning, service: route}
            exp_annotations: {summary: "Jobs of route wait, and no replica runs any."}
  - interval: 1m
    input_series:
      - {series: 'tundish_graph_lag_seconds{service="diagnosis"}', values: 0+60x20}
      - {series: 'tundish_graph_lag_seconds{service="link-prediction"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: GraphCopyStale, exp_alerts: []}
      - eval_time: 20m
        alertname: GraphCopyStale
        exp_alerts:
          - exp_labels: {severity: warning, service: diagnosis}
            exp_annotations: {summary: "diagnosis answers from old copies of the graphs."}
  - interval: 1m
    input_series:
      - {series: 'tundish_miner_up{service="reasoning-evaluator"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: MinerUnreachable, exp_alerts: []}
      - eval_time: 20m
        alertname: MinerUnreachable
        exp_alerts:
          - exp_labels: {severity: warning, service: reasoning-evaluator}
            exp_annotations: {summary: "The evaluator cannot reach the rule miner, so mining waits."}
  - interval: 1m
    input_series:
      - {series: 'tundish_live_mae{model="a",target="ys"}', values: 31x20}
      - {series: 'tundish_expected_mae{model="a",target="ys"}', values: 20x20}
      - {series: 'tundish_live_mae{model="b",target="ys"}', values: 29x20}
      - {series: 'tundish_expected_mae{model="b",target="ys"}', values: 20x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: LiveErrorHigh, exp_alerts: []}
      - eval_time: 20m
        alertname: LiveErrorHigh
        exp_alerts:
          - exp_labels: {severity: warning, model: a, target: ys}
            exp_annotations: {summary: "a misses ys by half as much again as in training."}
  - interval: 1m
    input_series:
      - {series: 'tundish_live_coverage{model="a",target="ys"}', values: 0.7x20}
      - {series: 'tundish_live_coverage{model="b",target="ys"}', values: 0.88x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: IntervalsTooNarrow, exp_alerts: []}
      - eval_time: 20m
        alertname: IntervalsTooNarrow
        exp_alerts:
          - exp_labels: {severity: warning, model: a, target: ys}
            exp_annotations: {summary: "Under 75 % of the results for ys fall in the 90 % intervals of a."}
  - interval: 1m
    input_series:
      - {series: 'tundish_drift_index{model="a"}', values: 0.4x20}
      - {series: 'tundish_drift_index{model="b"}', values: 0.1x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: InputsDrift, exp_alerts: []}
      - eval_time: 20m
        alertname: InputsDrift
        exp_alerts:
          - exp_labels: {severity: warning, model: a}
            exp_annotations: {summary: "The coils that a is asked about differ from those it was trained on."}
