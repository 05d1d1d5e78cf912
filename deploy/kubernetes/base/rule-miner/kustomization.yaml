apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../service]
nameSuffix: -rule-miner
labels: [{pairs: {app.kubernetes.io/component: rule-miner}, includeSelectors: true}]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/volumeMounts/1/mountPath, value: /secrets/miner}
      - {op: replace, path: /spec/template/spec/volumes/1/secret/secretName, value: tundish-miner}
