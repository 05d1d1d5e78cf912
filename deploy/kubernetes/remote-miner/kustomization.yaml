# The miner runs in another cloud. Put its address below.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - patch: "{$patch: delete, apiVersion: apps/v1, kind: Deployment, metadata: {name: tundish-rule-miner, namespace: tundish}}"
  - patch: "{$patch: delete, apiVersion: v1, kind: Service, metadata: {name: tundish-rule-miner, namespace: tundish}}"
  - patch: "{$patch: delete, apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: tundish-rule-miner, namespace: tundish}}"
  - patch: "{$patch: delete, apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: tundish-rule-miner, namespace: tundish}}"
  - target: {kind: Deployment, name: tundish-reasoning-evaluator}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: TUNDISH_MINER, value: "miner.example:7400"}}
