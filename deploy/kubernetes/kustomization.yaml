# Set the image and the settings, create the dashboard's token, then: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - worker.yaml
  - dashboard.yaml
  - scaling.yaml # needs KEDA
  - monitoring.yaml # needs the Prometheus Operator

images:
  - name: deadpan
    newName: registry.example.com/deadpan
    newTag: "1.0.0"

configMapGenerator:
  - name: deadpan
    literals:
      - DEADPAN_BROKERS=kafka.kafka.svc:9092
      - DEADPAN_IN=tweets
      - DEADPAN_OUT=labelled
      - DEADPAN_GROUP=deadpan
