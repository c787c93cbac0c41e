apiVersion: apps/v1
kind: StatefulSet
metadata: { name: nats }
spec:
  serviceName: nats
  selector: { matchLabels: { app: nats } }
  template:
    metadata: { labels: { app: nats } }
    spec:
      securityContext: { runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001 }
      containers:
        - name: nats
          image: nats:2.10-alpine
          args: [-c, /etc/puzzlebus/nats.conf]
          envFrom: [{ secretRef: { name: puzzlebus } }]
          volumeMounts:
            - { name: jobs, mountPath: /data }
            - { name: config, mountPath: /etc/puzzlebus }
          readinessProbe: { httpGet: { path: /healthz, port: 8222 } }
          livenessProbe: { tcpSocket: { port: 8222 } }
      volumes: [{ name: config, configMap: { name: nats } }]
  volumeClaimTemplates:
    - metadata: { name: jobs }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 20Gi } }
---
apiVersion: v1
kind: Service
metadata: { name: nats }
spec:
  selector: { app: nats }
  ports:
    - { name: client, port: 4222 }
    - { name: monitor, port: 8222 }
