# KEDA adds a worker for every `lagThreshold` tasks that wait in any of a service's queues.
# A large job keeps four of its parts in `bulk`, besides those that run, until it has no more. So
# a threshold of 1 there goes on adding workers for as long as parts wait.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: cube }
spec:
  scaleTargetRef: { name: cube }
  minReplicaCount: 1  # The pages' calls need a worker, and make no backlog.
  maxReplicaCount: 100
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
        lagThreshold: "1"
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.puzzlebus.svc.cluster.local:8222
        account: $G
        stream: PUZZLEBUS_TASKS
        consumer: cube-slices
        lagThreshold: "2"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: tiling }
spec:
  scaleTargetRef: { name: tiling }
  minReplicaCount: 1  # The pages' calls need a worker, and make no backlog.
  maxReplicaCount: 32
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
        lagThreshold: "1"
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.puzzlebus.svc.cluster.local:8222
        account: $G
        stream: PUZZLEBUS_TASKS
        consumer: tiling-slices
        lagThreshold: "2"
