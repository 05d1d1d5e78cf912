apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../service]
nameSuffix: -diagnosis
labels: [{pairs: {app.kubernetes.io/component: diagnosis}, includeSelectors: true}]
