apiVersion: apps/v1
kind: Deployment
metadata: {name: tundish}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: tundish, tundish/role: serve}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tundish, tundish/role: serve}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7410"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tundish}
      containers:
        - name: tundish
          image: tundish
          args: [serve]
          env:
            - name: TUNDISH_SERVICE
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}}
            - {name: TUNDISH_PREFIX, value: tundish-}
            - name: TUNDISH_DATABASE
              valueFrom: {secretKeyRef: {name: tundish-database, key: url}}
          ports: [{name: api, containerPort: 7400}, {name: metrics, containerPort: 7410}]
          # Kubernetes' own gRPC probe cannot speak TLS.
          startupProbe: {exec: {command: [container, health]}, periodSeconds: 2, timeoutSeconds: 8, failureThreshold: 150}
          readinessProbe: {exec: {command: [container, health]}, periodSeconds: 5, timeoutSeconds: 8}
          livenessProbe: {exec: {command: [container, health]}, periodSeconds: 20, timeoutSeconds: 8, failureThreshold: 6}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: public, mountPath: /secrets/public, readOnly: true}
            - {name: own, mountPath: /secrets/services, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: public, secret: {secretName: tundish-public}}
        - {name: own, secret: {secretName: tundish-services, defaultMode: 0440}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
---
# Headless, so that its name gives every replica and gRPC balances each call.
apiVersion: v1
kind: Service
metadata: {name: tundish}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: tundish, tundish/role: serve}
  ports: [{name: api, port: 7400}, {name: metrics, port: 7410}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: tundish}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tundish}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 150}}}
  # A replica that goes hands its jobs back, and they start again from their checkpoints.
  behavior: {scaleDown: {stabilizationWindowSeconds: 1800}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: tundish}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tundish, tundish/role: serve}
