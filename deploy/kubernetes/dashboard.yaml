# kubectl create secret generic deadpan-dashboard --from-literal=token="$(openssl rand -hex 24)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: deadpan-dashboard
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: deadpan, app.kubernetes.io/component: dashboard}
  template:
    metadata:
      labels: {app.kubernetes.io/name: deadpan, app.kubernetes.io/component: dashboard}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: dashboard
          image: deadpan
          args: [dashboard, --topic, $(DEADPAN_OUT), --http, ":8080"]
          envFrom:
            - configMapRef: {name: deadpan}
            - secretRef: {name: deadpan-kafka, optional: true}
          env:
            - name: DEADPAN_TOKEN
              valueFrom:
                secretKeyRef: {name: deadpan-dashboard, key: token}
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # Not /readyz: while Kafka is down, the page must stay up to say so.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 384Mi}
            limits: {memory: 640Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: deadpan-dashboard
spec:
  selector: {app.kubernetes.io/name: deadpan, app.kubernetes.io/component: dashboard}
  ports:
    - {name: http, port: 80, targetPort: http}
