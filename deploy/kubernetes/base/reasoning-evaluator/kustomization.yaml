apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../service]
nameSuffix: -reasoning-evaluator
labels: [{pairs: {app.kubernetes.io/component: reasoning-evaluator}, includeSelectors: true}]
