apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: deadpan-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: deadpan, app.kubernetes.io/component: worker}
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
