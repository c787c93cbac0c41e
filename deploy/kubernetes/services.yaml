apiVersion: apps/v1
kind: Deployment
metadata: { name: gateway }
spec:
  replicas: 2
  selector: { matchLabels: { app: gateway } }
  template:
    metadata: { labels: { app: gateway } }
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext: { runAsNonRoot: true }
      containers:
        - name: gateway
          image: puzzlebus
          imagePullPolicy: IfNotPresent
          args: [gateway, --port, "8080"]
          envFrom: [{ configMapRef: { name: puzzlebus } }, { secretRef: { name: puzzlebus } }]
          resources: { requests: { cpu: 500m, memory: 256Mi } }
          readinessProbe: { httpGet: { path: /readyz, port: 8080 }, timeoutSeconds: 3 }
          livenessProbe: { httpGet: { path: /healthz, port: 8080 }, timeoutSeconds: 10 }
---
apiVersion: v1
kind: Service
metadata: { name: gateway }
spec:
  selector: { app: gateway }
  ports: [{ name: http, port: 80, targetPort: 8080 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: image }
spec:
  selector: { matchLabels: { app: image } }
  template:
    metadata: { labels: { app: image } }
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext: { runAsNonRoot: true }
      containers:
        - name: image
          image: puzzlebus
          imagePullPolicy: IfNotPresent
          args: [worker, image, --health-port, "8080"]
          envFrom: [{ configMapRef: { name: puzzlebus } }, { secretRef: { name: puzzlebus } }]
          resources: { requests: { cpu: 500m, memory: 1Gi } }
          readinessProbe: { httpGet: { path: /readyz, port: 8080 }, timeoutSeconds: 3 }
          livenessProbe: { httpGet: { path: /healthz, port: 8080 }, timeoutSeconds: 10 }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: cube }
spec:
  selector: { matchLabels: { app: cube } }
  template:
    metadata: { labels: { app: cube } }
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext: { runAsNonRoot: true }
      containers:
        - name: cube
          image: puzzlebus
          imagePullPolicy: IfNotPresent
          args: [worker, cube, --health-port, "8080"]
          envFrom: [{ configMapRef: { name: puzzlebus } }, { secretRef: { name: puzzlebus } }]
          resources: { requests: { cpu: "1", memory: 1500Mi } }
          readinessProbe: { httpGet: { path: /readyz, port: 8080 }, timeoutSeconds: 3 }
          livenessProbe: { httpGet: { path: /healthz, port: 8080 }, timeoutSeconds: 10 }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: tiling }
spec:
  selector: { matchLabels: { app: tiling } }
  template:
    metadata: { labels: { app: tiling } }
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext: { runAsNonRoot: true }
      containers:
        - name: tiling
          image: puzzlebus
          imagePullPolicy: IfNotPresent
          args: [worker, tiling, --health-port, "8080"]
          envFrom: [{ configMapRef: { name: puzzlebus } }, { secretRef: { name: puzzlebus } }]
          resources: { requests: { cpu: "1", memory: 1Gi } }
          readinessProbe: { httpGet: { path: /readyz, port: 8080 }, timeoutSeconds: 3 }
          livenessProbe: { httpGet: { path: /healthz, port: 8080 }, timeoutSeconds: 10 }
