apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../service]
nameSuffix: -gateway
labels: [{pairs: {app.kubernetes.io/component: gateway}, includeSelectors: true}]
patches:
  # It has no store and no tokens. Its certificate is the one that browsers see.
  - target: {kind: Deployment}
    patch: |
      - {op: remove, path: /spec/template/spec/containers/0/env/2}
      - {op: replace, path: /spec/template/spec/containers/0/args, value: [serve, --tls-cert, /secrets/services/tls.crt, --tls-key, /secrets/services/tls.key,
          --allow-host, tundish-gateway]}
      - {op: replace, path: /spec/template/spec/volumes/1/secret/secretName, value: tundish-gateway}
