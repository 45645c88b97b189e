apiVersion: apps/v1
kind: Deployment
metadata:
  name: furrow-serving
  namespace: furrow
spec:
  template:
    spec:
      containers:
        - name: furrow
          env:
            - {name: FURROW_TLS_CLIENT_CA, value: /etc/furrow/client-ca/ca.crt}
          volumeMounts:
            - {name: client-ca, mountPath: /etc/furrow/client-ca, readOnly: true}
      volumes:
        - name: client-ca
          secret: {secretName: furrow-client-ca, defaultMode: 0440}
