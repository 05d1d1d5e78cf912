apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../service]
nameSuffix: -route
labels: [{pairs: {app.kubernetes.io/component: route}, includeSelectors: true}]
