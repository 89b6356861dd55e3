# KEDA asks the brokers for the group's lag, and starts no more workers than there are partitions.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: deadpan-worker
spec:
  scaleTargetRef: {name: deadpan-worker}
  minReplicaCount: 1
  maxReplicaCount: 12
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: DEADPAN_BROKERS
        consumerGroupFromEnv: DEADPAN_GROUP
        # No topic: KEDA then follows all those that the group reads.
        lagThreshold: "500000" # records for each worker
        offsetResetPolicy: earliest
