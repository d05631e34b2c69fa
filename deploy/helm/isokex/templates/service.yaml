# Headless, so that clients see every replica and balance each call.
apiVersion: v1
kind: Service
metadata: {{- include "isokex.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "isokex.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
