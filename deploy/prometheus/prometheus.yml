global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# The dashboards and alerts need the job "tundish", and a label "service" on each target.
scrape_configs:
  - job_name: tundish
    static_configs:
      - targets:
          - gateway:7410
          - graph:7410
          - link-prediction:7410
          - property:7410
          - diagnosis:7410
          - route:7410
          - reasoning-evaluator:7410
          - rule-miner:7410
    relabel_configs:
      - source_labels: [__address__]
        regex: "(.*):.*"
        target_label: service
