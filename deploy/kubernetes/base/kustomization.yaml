# Two to four replicas of each service, on a PostgreSQL that you provide. docs/deployment.md says how to make the secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tundish
resources:
  - namespace.yaml
  - network-policies.yaml
  - gateway
  - graph
  - link-prediction
  - property
  - diagnosis
  - route
  - reasoning-evaluator
  - rule-miner
