apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../service]
nameSuffix: -link-prediction
labels: [{pairs: {app.kubernetes.io/component: link-prediction}, includeSelectors: true}]
