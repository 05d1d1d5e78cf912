apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../service]
nameSuffix: -property
labels: [{pairs: {app.kubernetes.io/component: property}, includeSelectors: true}]
