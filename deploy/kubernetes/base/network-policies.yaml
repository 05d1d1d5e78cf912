# Nothing comes in but what these allow. Label the namespaces of an MES or an ingress tundish/access=api, and that of
# Prometheus tundish/metrics=read.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: metrics}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tundish}
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {tundish/metrics: read}}}]
      ports: [{port: 7410}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: api}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tundish}
    matchExpressions: [{key: app.kubernetes.io/component, operator: NotIn, values: [rule-miner]}]
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {tundish/access: api}}
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [gateway, link-prediction, diagnosis, reasoning-evaluator]}
      ports: [{port: 7400}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: miner}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: rule-miner}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/component: reasoning-evaluator}}}]
      ports: [{port: 7400}]
