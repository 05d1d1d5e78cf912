# A GPU node trains link models, and CPU nodes only answer.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base, trainer]
patches:
  - target: {kind: Deployment, name: tundish-link-prediction}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/args, value: [serve, --job-workers, "0"]}
