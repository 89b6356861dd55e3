apiVersion: apps/v1
kind: Deployment
metadata:
  name: deadpan-worker
spec:
  # No replicas: scaling.yaml sets them.
  selector:
    matchLabels: {app.kubernetes.io/name: deadpan, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: deadpan, app.kubernetes.io/component: worker}
    spec:
      automountServiceAccountToken: false
      # A Service named deadpan-… would set DEADPAN_… variables, which are read as flags.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: deadpan
          args: [run, --http, ":9464"]
          envFrom:
            - configMapRef: {name: deadpan}
            - secretRef: {name: deadpan-kafka, optional: true} # such as DEADPAN_SASL_PASSWORD
          ports:
            - {name: metrics, containerPort: 9464}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
