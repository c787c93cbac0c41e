# Make the secret (see docs/operating.md), name your image below, then: kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: puzzlebus
resources:
  - kubernetes/broker.yaml
  - kubernetes/services.yaml
  - kubernetes/scaling.yaml
configMapGenerator:
  - name: nats
    files: [nats.conf]
  - name: puzzlebus
    literals: ["PUZZLEBUS_NATS_URL=nats://nats:4222", PUZZLEBUS_NATS_USER=puzzlebus]
images:
  # Give each build a tag of its own: a node that has the tag does not pull it again.
  - { name: puzzlebus, newName: puzzlebus, newTag: local }
