# A replica of link-prediction that no Service selects, so it only runs jobs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tundish
resources: [../../service]
nameSuffix: -link-trainer
labels: [{pairs: {app.kubernetes.io/component: link-prediction}, includeSelectors: true}]
images: [{name: tundish, newName: tundish-cuda}]
patches:
  - patch: "{$patch: delete, apiVersion: v1, kind: Service, metadata: {name: tundish}}"
  - patch: "{$patch: delete, apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: tundish}}"
  - patch: "{$patch: delete, apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: tundish}}"
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/selector/matchLabels/tundish~1role, value: train}
      - {op: replace, path: /spec/template/metadata/labels/tundish~1role, value: train}
      - {op: add, path: /spec/strategy, value: {type: Recreate}}
      - {op: add, path: /spec/template/spec/nodeSelector, value: {nvidia.com/gpu.present: "true"}}
      - {op: add, path: /spec/template/spec/tolerations, value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
      - {op: replace, path: /spec/template/spec/containers/0/args, value: [serve, --job-workers, "1"]}
      - {op: replace, path: /spec/template/spec/containers/0/resources/limits, value: {memory: 16Gi, nvidia.com/gpu: 1}}
