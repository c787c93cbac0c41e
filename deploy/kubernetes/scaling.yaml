# KEDA adds a worker for every `lagThreshold` tasks that wait in either of a service's queues.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: cube }
spec:
  scaleTargetRef: { name: cube }
  minReplicaCount: 1  # The pages' calls need a worker, and make no backlog.
  maxReplicaCount: 100
  pollingInterval: 5
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.puzzlebus.svc.cluster.local:8222
        account: $G
        stream: PUZZLEBUS_TASKS
        consumer: cube-first
        lagThreshold: "8"
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.puzzlebus.svc.cluster.local:8222
        account: $G
        stream: PUZZLEBUS_TASKS
        consumer: cube-bulk
        lagThreshold: "8"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: tiling }
spec:
  scaleTargetRef: { name: tiling }
  minReplicaCount: 1  # The pages' calls need a worker, and make no backlog.
  maxReplicaCount: 32
  pollingInterval: 5
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.puzzlebus.svc.cluster.local:8222
        account: $G
        stream: PUZZLEBUS_TASKS
        consumer: tiling-first
        lagThreshold: "8"
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.puzzlebus.svc.cluster.local:8222
        account: $G
        stream: PUZZLEBUS_TASKS
        consumer: tiling-bulk
        lagThreshold: "2"
